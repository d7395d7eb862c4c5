//! The Unity project around a file: its settings, its packages, and its assets by GUID or by name.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::includes::stand_in_for;
use super::{Shader, asset};
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::files::{Files, Location, is_lfs_pointer};

pub const MAX_ASSET_DEPTH: usize = 32;
/// How far down to look from a folder that is in no project.
const LOOSE_DEPTH: usize = 3;
/// Stands for the GUID in a `.meta` that is a Git LFS pointer.
const UNFETCHED: &str = "not fetched";

pub struct Project {
    /// The folder that holds `Assets`, if there is one.
    root: Option<PathBuf>,
    /// The folder of the file that the project was found from.
    start: PathBuf,
}

/// What a GUID stands for. Each kind is indexed apart, as a project has far more images than shaders.
#[derive(Clone, Copy)]
pub enum AssetKind {
    Shader,
    Material,
    Texture,
    SubGraph,
    Include,
    Mesh,
    Prefab,
    Animation,
    Script,
}

impl AssetKind {
    fn extensions(self) -> &'static str {
        match self {
            // Cartoon FX keeps plain ShaderLab under an extension of its own.
            Self::Shader => "shader shadergraph cfxrshader",
            Self::Material => "mat",
            Self::SubGraph => "shadersubgraph",
            Self::Include => "hlsl cginc cg",
            Self::Mesh => "fbx obj asset mesh blend dae 3ds max ma mb gltf glb",
            Self::Prefab => "prefab fbx obj blend dae 3ds max ma mb gltf glb",
            Self::Animation => "anim controller overridecontroller fbx",
            Self::Script => "cs",
            Self::Texture => {
                "png tga jpg jpeg psd psb tif tiff bmp exr hdr gif webp dds cubemap rendertexture asset"
            }
        }
    }
}

/// The files under one folder, indexed when first asked for.
#[derive(Default)]
pub struct Assets {
    files: Vec<PathBuf>,
    guids: [OnceLock<BTreeMap<String, PathBuf>>; 9],
    shader_names: OnceLock<BTreeMap<String, PathBuf>>,
}

impl Project {
    /// None for a file that is not on disk.
    pub fn around(files: &mut Files, file: &Location) -> Option<Arc<Self>> {
        let Location::Disk(folder) = file.folder() else { return None };
        files.shared(&folder, |_| {
            let start = Path::new(".").join(&folder).canonicalize().ok()?;
            let holder = |folder: &Path| {
                let root = folder.parent()?;
                let is_project = match folder.file_name()?.to_str()? {
                    "Assets" => true,
                    "Packages" | "Library" => root.join("Assets").is_dir(),
                    _ => false,
                };
                is_project.then(|| root.to_owned())
            };
            // Packs often have an `Assets` folder of their own, deep inside the project's.
            let roots: Vec<_> = start.ancestors().filter_map(holder).collect();
            let with_settings = roots.iter().find(|root| root.join("ProjectSettings").is_dir());
            let root = with_settings.or(roots.last()).cloned();
            Some(Arc::new(Self { root, start }))
        })
    }

    /// For a file that is of no use without its assets.
    pub fn required_by(files: &mut Files, file: &Location) -> Result<Arc<Self>> {
        Self::around(files, file)
            .ok_or_else(|| Diagnostic::error(format!("cannot find the folder of {file}")))
    }

    pub fn settings_file(&self, name: &str) -> Option<Location> {
        self.root.as_ref().map(|root| Location::Disk(root.join("ProjectSettings").join(name)))
    }

    /// The file for an `#include` in `folder` that is not found there as written.
    pub fn include(&self, files: &mut Files, path: &str, folder: &Location) -> Option<Location> {
        let found = self.find_include(path, folder);
        if found.is_none() && stand_in_for(path).is_none() {
            self.note_miss(files);
        }
        found
    }

    fn find_include(&self, path: &str, folder: &Location) -> Option<Location> {
        let Location::Disk(folder) = folder else { return None };
        let path = path.replace('\\', "/");
        if let Some((package, inside)) =
            path.strip_prefix("Packages/").and_then(|rest| rest.split_once('/'))
        {
            // Unity's own files need its compiler, so our stand-ins come before them.
            let is_ours = stand_in_for(&path).is_some();
            return in_any_case(&self.package(package).filter(|_| !is_ours)?, inside);
        }
        [folder, &self.start]
            .into_iter()
            .chain(&self.root)
            .find_map(|from| in_any_case(from, &path))
    }

    fn package(&self, name: &str) -> Option<PathBuf> {
        let shelves = self
            .root
            .iter()
            .flat_map(|root| [root.join("Packages"), root.join("Library/PackageCache")]);
        let installed = shelves.flat_map(|shelf| listing(&shelf)).map(|(path, _)| path);
        self.start.ancestors().map(Path::to_owned).chain(installed).find(|folder| {
            let manifest = std::fs::read(folder.join("package.json")).unwrap_or_default();
            let manifest =
                serde_json::from_str::<serde_json::Value>(&Source::decode("", &manifest).text);
            folder.ends_with(name) || manifest.is_ok_and(|manifest| manifest["name"] == name)
        })
    }

    pub fn asset(&self, files: &mut Files, kind: AssetKind, guid: &str) -> Option<Location> {
        self.search(files, |assets| assets.guids(kind).get(guid).cloned())
    }

    /// For a GUID that was not found. It fails if a `.meta` that could have it is a Git LFS pointer.
    pub fn check_fetched(&self, files: &mut Files, kind: AssetKind) -> Result<()> {
        let Some(asset) = self.asset(files, kind, UNFETCHED) else { return Ok(()) };
        files.text(&meta_beside(&asset)).map(drop)
    }

    /// By its name in Unity's menu, for `UsePass`.
    pub fn shader_named(&self, files: &mut Files, name: &str) -> Option<Location> {
        self.search(files, |assets| assets.shader_names().get(name).cloned())
    }

    fn note_miss(&self, files: &mut Files) {
        files
            .miss_below(&self.root.as_ref().map_or(self.start.clone(), |root| root.join("Assets")));
    }

    /// Looks near the file first, so that a large project is seldom walked in full.
    fn search(
        &self,
        files: &mut Files,
        find: impl Fn(&Assets) -> Option<PathBuf>,
    ) -> Option<Location> {
        let near =
            self.start.ancestors().take(2).filter(|folder| Some(*folder) != self.root.as_deref());
        let mut scopes: Vec<_> = near.map(|folder| (folder.to_owned(), LOOSE_DEPTH)).collect();
        if let Some(root) = &self.root {
            let parts = ["Assets", "Packages", "Library/PackageCache"];
            scopes.extend(parts.map(|part| (root.join(part), MAX_ASSET_DEPTH)));
        } else if let Some(package) =
            self.start.ancestors().find(|folder| meta_of(&folder.join("package.json")).is_file())
        {
            scopes.push((package.to_owned(), MAX_ASSET_DEPTH));
        } else if let Some(top) =
            self.start.ancestors().take_while(|folder| meta_of(folder).is_file()).last()
        {
            scopes.extend(top.parent().map(|package| (package.to_owned(), MAX_ASSET_DEPTH)));
        }
        let found = scopes.iter().find_map(|scope| {
            find(&files.shared(scope, |_| Arc::new(Assets::under(&scope.0, scope.1))))
        });
        if found.is_none() {
            self.note_miss(files);
        }
        found.map(Location::Disk)
    }
}

impl Assets {
    fn under(folder: &Path, depth: usize) -> Self {
        let mut assets = Self::default();
        assets.walk(folder, depth);
        assets
    }

    /// Links to folders are followed only at the top, where packs are linked in, so none can loop.
    fn walk(&mut self, folder: &Path, depth: usize) {
        for (path, kind) in listing(folder) {
            if kind.is_dir() || (depth == MAX_ASSET_DEPTH && kind.is_symlink() && path.is_dir()) {
                if depth > 1 {
                    self.walk(&path, depth - 1);
                }
            } else if path.extension().is_some_and(|extension| extension != "meta") {
                self.files.push(path);
            }
        }
    }

    fn index(
        &self,
        extensions: &str,
        key: impl Fn(&Path) -> Option<String>,
    ) -> BTreeMap<String, PathBuf> {
        let is_wanted = |path: &&PathBuf| {
            let extension = path.extension().unwrap_or_default();
            extensions.split(' ').any(|wanted| extension.eq_ignore_ascii_case(wanted))
        };
        // Backwards, so that the first of two with one key stays.
        let files = self.files.iter().rev().filter(is_wanted);
        files.filter_map(|path| Some((key(path)?, path.clone()))).collect()
    }

    fn guids(&self, kind: AssetKind) -> &BTreeMap<String, PathBuf> {
        let guid = |path: &Path| {
            let text = &head(&meta_of(path), 512)?.text;
            let unfetched = is_lfs_pointer(text.as_bytes()).then_some(UNFETCHED);
            unfetched.or(asset::guid(text)).map(str::to_owned)
        };
        self.guids[kind as usize].get_or_init(|| self.index(kind.extensions(), guid))
    }

    fn shader_names(&self) -> &BTreeMap<String, PathBuf> {
        let name = |path: &Path| Shader::name_of(&head(path, 1 << 20)?);
        self.shader_names.get_or_init(|| self.index("shader", name))
    }
}

pub fn meta_beside(asset: &Location) -> Location {
    Location::Disk(meta_of(asset.path()))
}

fn meta_of(asset: &Path) -> PathBuf {
    asset.with_added_extension("meta")
}

fn head(path: &Path, bytes: u64) -> Option<Arc<Source>> {
    let mut head = Vec::new();
    let file = path.is_file().then(|| std::fs::File::open(path))?.ok()?;
    file.take(bytes).read_to_end(&mut head).ok()?;
    Some(Source::decode("", &head))
}

/// A folder's entries in order, less the hidden ones, which Unity does not import.
fn listing(folder: &Path) -> Vec<(PathBuf, std::fs::FileType)> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let mut entries: Vec<_> = entries
        .filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."))
        .filter_map(|entry| Some((entry.path(), entry.file_type().ok()?)))
        .collect();
    entries.sort_by(|(a, _), (b, _)| a.cmp(b));
    entries
}

/// Follows a path as Windows and macOS would, where most shaders are written.
fn in_any_case(folder: &Path, path: &str) -> Option<Location> {
    let step = |at: PathBuf, part: Component| {
        let exact = at.join(part);
        if exact.exists() {
            return Some(exact);
        }
        let mut paths = listing(&at).into_iter().map(|(path, _)| path);
        paths.find(|path| path.file_name().is_some_and(|name| name.eq_ignore_ascii_case(part)))
    };
    let mut parts = Path::new(path.trim_start_matches('/')).components();
    let file = parts.try_fold(Path::new(".").join(folder), step)?;
    file.is_file().then_some(Location::Disk(file))
}
