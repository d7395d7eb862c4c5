//! Reads ShaderLab into SubShaders and their passes. Code blocks stay text.

mod commands;
mod fixed_function;
mod properties;
mod scanner;

use std::collections::BTreeSet;
use std::sync::Arc;

pub use fixed_function::{FixedFunction, MATERIAL_PARTS};
use scanner::Scanner;

use super::property::Property;
use super::state::State;
use crate::diagnostic::{Place, Result, Source};

pub const MAX_SOURCE_BYTES: usize = 8 << 20;
/// Commands and tags, all told.
pub const MAX_ITEMS: usize = 2048;
pub const MAX_CATEGORY_DEPTH: usize = 16;

/// A parsed `.shader` file.
#[derive(Clone, Debug)]
pub struct Shader {
    pub properties: Vec<Property>,
    /// The name's place.
    pub(super) place: Place,
    pub(super) subshaders: Vec<SubShader>,
}

#[derive(Clone, Debug)]
pub struct SubShader {
    pub tags: Tags,
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug)]
pub enum Step {
    Pass(Box<Pass>),
    /// A `GrabPass`, and the texture that it fills, if it names one.
    Grab(Option<String>),
    /// The place of `Shader/PASS` in a `UsePass`.
    Use(Place),
}

/// A `Pass`, or a surface shader that stands for several.
#[derive(Clone, Debug)]
pub struct Pass {
    pub place: Place,
    pub settings: Settings,
    pub program: Option<Code>,
    /// The `CGINCLUDE` or `HLSLINCLUDE` blocks around it, outermost first.
    pub shared: Vec<Place>,
}

impl Pass {
    /// All of its code, in order.
    pub fn pieces(&self) -> impl Iterator<Item = &Place> {
        self.shared.iter().chain(self.program.iter().map(|code| &code.place))
    }
}

/// What a block hands down to the blocks after it.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub name: Option<String>,
    pub tags: Tags,
    pub state: State,
    pub fixed_function: FixedFunction,
}

#[derive(Clone, Debug)]
pub struct Code {
    pub language: Language,
    pub place: Place,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Cg,
    Hlsl,
    Glsl,
}

#[derive(Clone, Debug, Default)]
pub struct Tags(Vec<[Place; 2]>);

impl Tags {
    /// The value in lower case.
    pub fn get(&self, key: &str) -> Option<String> {
        let [_, value] = self.0.iter().rfind(|[name, _]| name.text().eq_ignore_ascii_case(key))?;
        Some(value.text().trim().to_ascii_lowercase())
    }
}

impl Shader {
    pub fn parse(source: &Arc<Source>) -> Result<Self> {
        if source.text.len() > MAX_SOURCE_BYTES {
            let message = format!("a shader may be at most {} MiB", MAX_SOURCE_BYTES >> 20);
            return Err(source.place(0..0).error(message));
        }
        let (scanner, place) = Self::heading(source)?;
        let shader = Self { properties: Vec::new(), place, subshaders: Vec::new() };
        let mut parser = Parser { scanner, shader, items: 0 };
        parser.category(Settings::default(), 0)?;
        // Unity keeps the first of two properties with one name.
        let mut names = BTreeSet::new();
        parser.shader.properties.retain(|property| names.insert(property.name.clone()));
        Ok(parser.shader)
    }

    /// The name alone, for finding a shader among many.
    pub fn name_of(source: &Arc<Source>) -> Option<String> {
        Self::heading(source).ok().map(|(_, name)| name.text().to_owned())
    }

    fn heading(source: &Arc<Source>) -> Result<(Scanner<'_>, Place)> {
        let mut scanner = Scanner::new(source);
        scanner
            .expect("Shader")
            .map_err(|error| error.help("a Unity shader starts with `Shader \"Name\" {`"))?;
        let name = scanner.string()?;
        Ok((scanner, name))
    }

    pub fn property(&self, name: &str) -> Option<&Property> {
        self.properties.iter().find(|property| property.name == name)
    }
}

struct Parser<'a> {
    scanner: Scanner<'a>,
    shader: Shader,
    items: usize,
}

const COMMANDS: &str = "Properties SubShader Category Pass GrabPass UsePass Name Tags LOD Fallback \
    CustomEditor Blend BlendOp Cull ZTest ZWrite ZClip Offset ColorMask Stencil AlphaToMask \
    CGPROGRAM CGINCLUDE HLSLPROGRAM HLSLINCLUDE Lighting Fog Material SetTexture AlphaTest";

impl Parser<'_> {
    /// The shader's own block, or a `Category`.
    fn category(&mut self, mut settings: Settings, depth: usize) -> Result<()> {
        let first = self.shader.subshaders.len();
        let mut shared = Vec::new();
        self.scanner.expect("{")?;
        while let Some((word, command)) = self.command()? {
            match command.as_str() {
                "properties" => properties::parse(&mut self.scanner, &mut self.shader.properties)?,
                "category" if depth == MAX_CATEGORY_DEPTH => {
                    return Err(word.error(format!("categories may nest at most {depth} deep")));
                }
                "category" => self.category(settings.clone(), depth + 1)?,
                "subshader" => self.subshader(settings.clone())?,
                "fallback" if self.scanner.eat("Off") => {}
                "fallback" | "customeditor" | "customeditorforrenderpipeline" | "dependency" => {
                    while self.scanner.peek() == "\"" {
                        self.scanner.string()?;
                        self.scanner.eat("=");
                    }
                }
                _ => self.setting(&word, &command, &mut settings, &mut shared)?,
            }
        }
        for subshader in &mut self.shader.subshaders[first..] {
            share(&shared, &mut subshader.steps);
        }
        Ok(())
    }

    fn subshader(&mut self, mut settings: Settings) -> Result<()> {
        let (mut steps, mut shared) = (Vec::new(), Vec::new());
        self.scanner.expect("{")?;
        while let Some((word, command)) = self.command()? {
            match command.as_str() {
                "pass" => steps.push(self.pass(word, settings.clone())?),
                "grabpass" => steps.push(self.grab_pass()?),
                "usepass" => steps.push(Step::Use(self.scanner.string()?)),
                "cgprogram" | "hlslprogram" => {
                    let (program, settings) = (Some(self.code(&word)?), settings.clone());
                    let pass = Pass { place: word, settings, program, shared: Vec::new() };
                    steps.push(Step::Pass(Box::new(pass)));
                }
                _ => self.setting(&word, &command, &mut settings, &mut shared)?,
            }
        }
        share(&shared, &mut steps);
        self.shader.subshaders.push(SubShader { tags: settings.tags, steps });
        Ok(())
    }

    fn pass(&mut self, place: Place, mut settings: Settings) -> Result<Step> {
        let (mut program, mut shared) = (None, Vec::new());
        self.scanner.expect("{")?;
        while let Some((word, command)) = self.command()? {
            match command.as_str() {
                "cgprogram" | "hlslprogram" | "glslprogram" => program = Some(self.code(&word)?),
                _ => self.setting(&word, &command, &mut settings, &mut shared)?,
            }
        }
        let mut step = Step::Pass(Box::new(Pass { place, settings, program, shared: Vec::new() }));
        share(&shared, std::slice::from_mut(&mut step));
        Ok(step)
    }

    fn grab_pass(&mut self) -> Result<Step> {
        let mut texture = None;
        self.scanner.expect("{")?;
        loop {
            if self.scanner.peek() == "\"" {
                texture = Some(self.scanner.string()?.text().to_owned());
            }
            let Some((word, command)) = self.command()? else { break };
            self.setting(&word, &command, &mut Settings::default(), &mut Vec::new())?;
        }
        Ok(Step::Grab(texture))
    }

    /// The next command's word, and that word in lower case. None at the end of the block.
    fn command(&mut self) -> Result<Option<(Place, String)>> {
        if self.scanner.eat("}") {
            return Ok(None);
        }
        self.count_item()?;
        let word = self.scanner.word("a ShaderLab command or `}`")?;
        let command = word.text().to_ascii_lowercase();
        Ok(Some((word, command)))
    }

    fn count_item(&mut self) -> Result<()> {
        self.items += 1;
        if self.items > MAX_ITEMS {
            let message = format!("a shader may have at most {MAX_ITEMS} commands and tags");
            return Err(self.scanner.here().error(message));
        }
        Ok(())
    }

    /// A command that any block may hold.
    fn setting(
        &mut self,
        word: &Place,
        command: &str,
        settings: &mut Settings,
        shared: &mut Vec<Code>,
    ) -> Result<()> {
        match command {
            "cginclude" | "hlslinclude" | "glslinclude" => shared.push(self.code(word)?),
            "name" => settings.name = Some(self.scanner.string()?.text().to_owned()),
            "tags" => self.tags(&mut settings.tags)?,
            "lod" => drop(self.scanner.number()?),
            "packagerequirements" => self.scanner.skip_block()?,
            _ if commands::parse(command, &mut self.scanner, &mut settings.state)? => {}
            _ if settings.fixed_function.parse(command, &mut self.scanner)? => {}
            _ if COMMANDS.split(' ').any(|known| known.eq_ignore_ascii_case(command)) => {
                return Err(word
                    .error(format!("`{}` does not belong in this block", word.text()))
                    .help("blocks nest as Shader { SubShader { Pass { CGPROGRAM ... ENDCG } } }"));
            }
            _ => {
                let message = format!("unknown ShaderLab command `{}`", word.text());
                return Err(word.error(message).suggest(command, COMMANDS.split(' ')));
            }
        }
        Ok(())
    }

    fn tags(&mut self, tags: &mut Tags) -> Result<()> {
        self.scanner.expect("{")?;
        while !self.scanner.eat("}") {
            self.count_item()?;
            let key = self.scanner.string()?;
            self.scanner.expect("=")?;
            tags.0.push([key, self.scanner.string()?]);
            self.scanner.eat(",");
        }
        Ok(())
    }

    fn code(&mut self, keyword: &Place) -> Result<Code> {
        let language = match keyword.text().as_bytes()[0].to_ascii_uppercase() {
            b'C' => Language::Cg,
            b'H' => Language::Hlsl,
            _ => Language::Glsl,
        };
        Ok(Code { language, place: self.scanner.code(keyword)? })
    }
}

/// Puts a block's shared code before each program of the same language, wherever in the block.
fn share(shared: &[Code], steps: &mut [Step]) {
    for step in steps {
        if let Step::Pass(pass) = step
            && let Some(program) = &pass.program
        {
            let blocks = shared.iter().filter(|code| code.language == program.language);
            pass.shared.splice(0..0, blocks.map(|code| code.place.clone()));
        }
    }
}
