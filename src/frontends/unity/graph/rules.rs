//! The nodes that no formula can describe: those that read the blackboard, choose among their
//! inputs, hold an asset or change width.

use super::blackboard::{in_project_space, keyword_branches};
use super::document::{Graph, Node, Slot, index};
use super::names::reference_name;
use super::stage::{Stage, input_of};
use super::text::{identifier, one_line};
use super::value::{Type, Value, gradient, number, vector};
use crate::diagnostic::{Diagnostic, Result};

impl Stage<'_, '_> {
    pub fn by_rule(&mut self, scope: usize, node: &Node, output: &Slot) -> Result<Value> {
        let (graph, object) = (self.graph(scope), &node.object);
        let blackboard = &mut self.translator.blackboard;
        let value = match node.kind() {
            "Property" => return self.property(scope, node, &graph),
            "Keyword" => return self.keyword(scope, node, &graph),
            "Switch" => return self.switch(scope, node),
            "RedirectNodeData" => return self.as_it_comes(scope, node, 0),
            "Dropdown" => self.dropdown(scope, node, &graph)?,
            "BranchOnInputConnection" => {
                let is_wired = self.arriving(scope, slot(node, 0)?).is_some_and(|it| it.is_wired);
                self.read(scope, node, slot(node, if is_wired { 1 } else { 2 })?)?
            }
            "Swizzle" => swizzle(node, &self.as_it_comes(scope, node, 0)?)?,
            "AppendVector" => append(
                node,
                [self.as_it_comes(scope, node, 0)?, self.as_it_comes(scope, node, 1)?],
            )?,
            "CustomInterpolator" => self.interpolated(node)?,
            "SamplerState" => blackboard.sampler(&object.fields),
            "Gradient" => {
                let keys = |list| object.list(list).iter().map(vector).collect::<Vec<_>>();
                let mode = &object.fields["m_SerializableMode"];
                gradient(mode, &keys("m_SerializableColorKeys"), &keys("m_SerializableAlphaKeys"))
            }
            // With no 2D lights, the light's texture is white.
            "Texture2DAsset"
            | "Texture2DArrayAsset"
            | "Texture3DAsset"
            | "CubemapAsset"
            | "LightTexture" => match Type::of_class(output.kind()) {
                Some(Type::Texture(dimension)) => {
                    blackboard.embedded_texture(node, object, dimension)
                }
                _ => return Err(node.error("its output is not a texture")),
            },
            _ => return Err(unknown(node)),
        };
        Ok(self.keep(node, value.kind, &value.code))
    }

    /// An input, not converted to the width of the others.
    fn as_it_comes(&mut self, scope: usize, node: &Node, id: i64) -> Result<Value> {
        let slot = slot(node, id)?;
        if let Some(value) = self.arriving(scope, slot) {
            return Ok(value.clone());
        }
        let kind = match self.port_type(scope, node, slot)? {
            Type::Vector(_) => Type::Vector(1),
            other => other,
        };
        let value = self.input(scope, node, slot, kind)?;
        Ok(self.keep(node, kind, &value.code))
    }

    fn property(&mut self, scope: usize, node: &Node, graph: &Graph) -> Result<Value> {
        let (property, blackboard) = (input_of(graph, node)?, &mut self.translator.blackboard);
        let value = match node.input.filter(|_| scope == 0) {
            Some(input) => blackboard.value(input, property)?,
            None => blackboard.constant(property)?,
        };
        let value = in_project_space(property, value);
        let stored =
            self.store(property.origin("property"), &property.name(), value.kind, &value.code);
        Ok(Value { is_wired: false, ..stored })
    }

    fn keyword(&mut self, scope: usize, node: &Node, graph: &Graph) -> Result<Value> {
        let keyword = input_of(graph, node)?;
        let branches = keyword_branches(keyword);
        let kind = Type::Vector(self.dynamic_width(scope, node));
        let name = self.variable(&keyword.name());
        if branches.is_empty() {
            return Err(node.error("its keyword has no entries"));
        }
        let mut lines = String::new();
        for (at, (macro_name, id)) in branches.iter().enumerate() {
            lines += &match at {
                0 if branches.len() == 1 => "#if 1\n".to_owned(),
                0 => format!("#if defined({macro_name})\n"),
                _ if at + 1 < branches.len() => format!("#elif defined({macro_name})\n"),
                _ => "#else\n".to_owned(),
            };
            lines +=
                &format!("{kind} {name} = {};\n", self.read(scope, node, slot(node, *id)?)?.code);
        }
        self.write(node.origin(), &(lines + "#endif"));
        Ok(Value::new(kind, name))
    }

    fn dropdown(&mut self, scope: usize, node: &Node, graph: &Graph) -> Result<Value> {
        let dropdown = input_of(graph, node)?;
        let entries = dropdown.list("m_Entries");
        let chosen = self.user(scope).and_then(|user| {
            let name = reference_name(dropdown);
            let at = user.object.list("m_Dropdowns").iter().position(|other| *other == name)?;
            let label = user.object.list("m_DropdownSelectedEntries").get(at)?;
            entries.iter().find(|entry| entry["displayName"] == *label)
        });
        let default = || entries.get(usize::try_from(dropdown.choice("m_Value")?).ok()?);
        let id = chosen.or_else(default).and_then(|entry| index(&entry["id"]));
        let id = id.ok_or_else(|| node.error("its dropdown has no such entry"))?;
        self.read(scope, node, slot(node, id)?)
    }

    /// The first case that holds wins, so it is written last.
    fn switch(&mut self, scope: usize, node: &Node) -> Result<Value> {
        const OPERATORS: [&str; 6] = ["==", "!=", "<", "<=", ">", ">="];
        let (object, holes) = (&node.object, self.holes(scope, node)?);
        let predicate = holes.fill("{m_floorPredicate=1:{0}|floor({0})}")?;
        let kind = Type::Vector(self.dynamic_width(scope, node));
        let value = self.keep(node, kind, &holes.fill("{1}")?);
        let list = if object.is_on("m_useProperty") {
            "m_casesFromUpstreamEnumProperty"
        } else {
            "m_cases"
        };
        for (at, case) in object.list(list).iter().enumerate().rev() {
            let operator = OPERATORS.get(number(&case["comparisonType"]) as usize).unwrap_or(&"==");
            let (threshold, then) =
                (number(&case["threshold"]), holes.fill(&format!("{{{}}}", at + 3))?);
            let name = &value.code;
            self.write(
                node.origin(),
                &format!("{name} = {predicate} {operator} {threshold:?} ? {then} : {name};"),
            );
        }
        Ok(value)
    }

    fn interpolated(&self, node: &Node) -> Result<Value> {
        let name = node.object.text("customBlockNodeName");
        let mut interpolators = self.translator.interpolators.iter();
        match interpolators.find(|(other, _)| other == name) {
            Some(_) if self.is_vertex => Err(node.error("only the fragment stage can read it")),
            Some((_, kind)) => Ok(Value::new(*kind, format!("custom._{}", identifier(name)))),
            None => Err(node.error(format!("the vertex stage has no block `{}`", one_line(name)))),
        }
    }
}

fn slot(node: &Node, id: i64) -> Result<&Slot> {
    let slot = node.inputs().find(|slot| slot.id == id);
    slot.ok_or_else(|| node.error(format!("it is saved without its input number {id}")))
}

fn width(node: &Node, value: &Value) -> Result<usize> {
    match value.kind {
        Type::Vector(width) => Ok(width),
        other => Err(node.error(format!("it takes vectors, but is given a {other}"))),
    }
}

fn swizzle(node: &Node, input: &Value) -> Result<Value> {
    let (object, width) = (&node.object, width(node, input)?);
    let channels: Vec<_> = match object.fields["_maskInput"].as_str() {
        Some(mask) => {
            let channel = |c| "xyzwrgba".find(c).map(|at| at % 4).filter(|&at| at < width);
            let channels: Option<Vec<_>> = mask.to_lowercase().chars().map(channel).collect();
            channels.filter(|channels| (1..=4).contains(&channels.len())).ok_or_else(|| {
                node.error(format!("the mask `{}` does not fit a {}", one_line(mask), input.kind))
            })?
        }
        // The old node has a menu for each channel of its input.
        None => ["m_RedChannel", "m_GreenChannel", "m_BlueChannel", "m_AlphaChannel"][..width]
            .iter()
            .map(|menu| number(&object.fields[menu]) as usize)
            .map(|channel| if channel < width { channel } else { 0 })
            .collect(),
    };
    let mask: String = channels.iter().map(|&channel| &"xyzw"[channel..=channel]).collect();
    Ok(Value::new(Type::Vector(mask.len()), format!("{}.{mask}", input.code)))
}

fn append(node: &Node, [first, second]: [Value; 2]) -> Result<Value> {
    let from_first = width(node, &first)?.min(3);
    let from_second = width(node, &second)?.min(4 - from_first);
    let kind = Type::Vector(from_first + from_second);
    let part = |value: &Value, count| format!("{}.{}", value.code, &"xyzw"[..count]);
    Ok(Value::new(
        kind,
        format!("{kind}({}, {})", part(&first, from_first), part(&second, from_second)),
    ))
}

fn unknown(node: &Node) -> Diagnostic {
    let class = one_line(&node.object.class);
    if node.object.is_hdrp() {
        node.error("it belongs to the High Definition Render Pipeline, which is not supported")
    } else if node.kind().contains("VirtualTexture") {
        node.error("virtual textures are not supported").help("use a Sample Texture 2D node")
    } else {
        node.error(format!("flipbake does not know the class `{class}`"))
            .help("a node from a project's own C# keeps its code there, and not in the graph")
            .help("put that code in a Custom Function node or a sub-graph")
    }
}
