//! Unity's binary asset files, from Unity 5 on, as the YAML that Force Text would have written.
//!
//! A file that the editor saves describes each of its classes by a tree of fields, so nothing here
//! knows any class.

use std::fmt::Write;
use std::sync::Arc;

use crate::diagnostic::{Diagnostic, Result, Source};
use crate::files::{Files, Location, MAX_TEXT_BYTES};

/// Unity 5.0's.
const OLDEST_VERSION: u64 = 14;
const MONO_BEHAVIOUR: i64 = 114;
/// A field's flag: the next one starts at a multiple of four bytes.
const ALIGNS: u64 = 0x4000;
/// Marks an offset into [`COMMON_NAMES`], rather than into the tree's own names.
const IS_COMMON: u64 = 1 << 31;
/// The names that every file may point into. Each ends in a comma.
const COMMON_NAMES: &str = "AABB,AnimationClip,AnimationCurve,AnimationState,Array,Base,BitField,\
    bitset,bool,char,ColorRGBA,Component,data,deque,double,dynamic_array,FastPropertyName,first,\
    float,Font,GameObject,Generic Mono,GradientNEW,GUID,GUIStyle,int,list,long long,map,Matrix4x4f,\
    MdFour,MonoBehaviour,MonoScript,m_ByteSize,m_Curve,m_EditorClassIdentifier,m_EditorHideFlags,\
    m_Enabled,m_ExtensionPtr,m_GameObject,m_Index,m_IsArray,m_IsStatic,m_MetaFlag,m_Name,\
    m_ObjectHideFlags,m_PrefabInternal,m_PrefabParentObject,m_Script,m_StaticEditorFlags,m_Type,\
    m_Version,Object,pair,PPtr<Component>,PPtr<GameObject>,PPtr<Material>,PPtr<MonoBehaviour>,\
    PPtr<MonoScript>,PPtr<Object>,PPtr<Prefab>,PPtr<Sprite>,PPtr<TextAsset>,PPtr<Texture>,\
    PPtr<Texture2D>,PPtr<Transform>,Prefab,Quaternionf,Rectf,RectInt,RectOffset,second,set,short,\
    size,SInt16,SInt32,SInt64,SInt8,staticvector,string,TextAsset,TextMesh,Texture,Texture2D,\
    Transform,TypelessData,UInt16,UInt32,UInt64,UInt8,unsigned int,unsigned long long,\
    unsigned short,vector,Vector2f,Vector3f,Vector4f,";

/// A material or a settings file, saved in either way.
pub fn text_of(files: &mut Files, location: &Location) -> Result<Arc<Source>> {
    files.shared(location, |files| {
        decode(location.to_string(), &files.input(location.clone(), MAX_TEXT_BYTES)?.bytes()?)
    })
}

fn decode(name: String, bytes: &[u8]) -> Result<Arc<Source>> {
    // A binary file starts with the high byte of its header's size.
    if bytes.first() != Some(&0) {
        return Ok(Source::decode(name, bytes));
    }
    match yaml(bytes) {
        Some(text) => Ok(Source::new(name, text)),
        None => Err(Diagnostic::error(format!(
            "{name} is in Unity's binary format, and is damaged or older than Unity 5"
        ))
        .help("in Unity, set Project Settings > Editor > Asset Serialization to Force Text")),
    }
}

fn yaml(bytes: &[u8]) -> Option<String> {
    let header = |at: usize, size: usize| {
        Some(bytes.get(at..at + size)?.iter().fold(0, |high, &low| high << 8 | u64::from(low)))
    };
    let version = header(8, 4).filter(|&version| version >= OLDEST_VERSION)?;
    let is_wide = version >= 22;
    let (data, at) = if is_wide { (header(32, 8)?, 48) } else { (header(12, 4)?, 20) };
    let mut cursor = Cursor { bytes, at };
    let (_editor, _platform) = (cursor.terminated()?, cursor.take(4)?);
    let has_trees = cursor.unsigned(1)? != 0;
    let classes = has_trees.then(|| cursor.list(|cursor| class(cursor, version)))??;
    let objects = cursor.list(|cursor| {
        cursor.align();
        let (id, start) = (cursor.signed(8)?, cursor.unsigned(if is_wide { 8 } else { 4 })?);
        let (_size, which) = (cursor.take(4)?, cursor.signed(4)?);
        cursor.take(match version {
            14 => 4,
            15 => 5,
            16 => 3,
            _ => 0,
        })?;
        let class = match version {
            ..16 => classes.iter().find(|class| class.id == which)?,
            _ => classes.get(usize::try_from(which).ok()?)?,
        };
        Some((id, class, usize::try_from(data.checked_add(start)?).ok()?))
    })?;
    let _scripts = cursor.list(|cursor| {
        cursor.take(4)?;
        cursor.align();
        cursor.take(8)
    })?;
    let guids = cursor.list(|cursor| {
        let (_, guid, _, _) =
            (cursor.terminated()?, cursor.take(16)?, cursor.take(4)?, cursor.terminated()?);
        Some(guid.iter().map(|byte| format!("{:02x}", byte.rotate_left(4))).collect())
    })?;

    let mut printer = Printer { cursor, guids, text: "%YAML 1.1".into() };
    // A script's fields are of no use here, and may be of kinds that no tree describes.
    for (id, class, at) in objects.into_iter().filter(|(_, class, _)| !class.is_script) {
        let root = class.fields.first()?;
        printer.cursor.at = at;
        write!(printer.text, "\n--- !u!{} &{id}\n{}:", class.id, root.type_name).ok()?;
        printer.value(&class.fields)?;
    }
    Some(printer.text + "\n")
}

struct Class<'a> {
    id: i64,
    is_script: bool,
    /// The tree, depth first.
    fields: Vec<Field<'a>>,
}

struct Field<'a> {
    depth: usize,
    name: &'a str,
    type_name: &'a str,
    /// Its two children are its length and one element.
    is_array: bool,
    bytes: usize,
    aligns: bool,
}

fn class<'a>(cursor: &mut Cursor<'a>, version: u64) -> Option<Class<'a>> {
    let id = cursor.signed(4)?;
    let is_script = id < 0 || id == MONO_BEHAVIOUR;
    let has_script_hash = if version < 16 { id < 0 } else { is_script };
    let flags = usize::from(version >= 16) + 2 * usize::from(version >= 17);
    cursor.take(flags + if has_script_hash { 32 } else { 16 })?;

    let (count, names) = (cursor.unsigned(4)? as usize, cursor.unsigned(4)? as usize);
    let stride = if version >= 19 { 32 } else { 24 };
    let (nodes, names) = (cursor.take(count.checked_mul(stride)?)?, cursor.take(names)?);
    let name = |offset: u64| match offset & IS_COMMON {
        0 => str::from_utf8(Cursor { bytes: names, at: offset as usize }.terminated()?).ok(),
        _ => COMMON_NAMES.get((offset ^ IS_COMMON) as usize..).unwrap_or("_").split(',').next(),
    };
    let field = |bytes| {
        let mut node = Cursor { bytes, at: 2 };
        let (depth, is_array) = (node.unsigned(1)? as usize, node.unsigned(1)? & 1 != 0);
        let (type_name, name) = (name(node.unsigned(4)?)?, name(node.unsigned(4)?)?);
        let (bytes, _index) = (node.unsigned(4)? as usize, node.take(4)?);
        let aligns = node.unsigned(4)? & ALIGNS != 0;
        Some(Field { depth, name, type_name, is_array, bytes, aligns })
    };
    let fields = nodes.chunks(stride).map(field).collect::<Option<_>>()?;
    if version >= 21 {
        let _dependencies = cursor.list(|cursor| cursor.take(4))?;
    }
    Some(Class { id, is_script, fields })
}

struct Printer<'a> {
    cursor: Cursor<'a>,
    /// Of the files that this one refers to.
    guids: Vec<String>,
    text: String,
}

impl Printer<'_> {
    /// `tree` is a field and all below it.
    fn value(&mut self, tree: &[Field]) -> Option<()> {
        let (field, below) = tree.split_first()?;
        let children = below.chunk_by({
            let depth = field.depth + 1;
            move |_, next| next.depth > depth
        });
        let (children, indent): (Vec<_>, _) = (children.collect(), field.depth + 1);
        if self.text.len() as u64 > MAX_TEXT_BYTES
            || below.first().is_some_and(|it| it.depth != indent)
        {
            return None;
        }
        match children[..] {
            [] => self.scalar(field)?,
            [_, [element]] if field.is_array && element.type_name == "char" => {
                let length = self.cursor.unsigned(4)? as usize;
                let text = String::from_utf8_lossy(self.cursor.take(length)?);
                write!(self.text, " {}", serde_json::Value::from(text)).ok()?;
            }
            [_, element] if field.is_array => {
                for _ in 0..self.cursor.unsigned(4)? {
                    write!(self.text, "\n{:indent$}-", "").ok()?;
                    self.value(element)?;
                }
            }
            // A string, a vector or a map.
            [array] if array[0].is_array => self.value(array)?,
            [[_], [id]] if field.type_name.starts_with("PPtr<") => {
                let (file, id) = (self.cursor.unsigned(4)? as usize, self.cursor.signed(id.bytes)?);
                match file.checked_sub(1) {
                    None => write!(self.text, " {{fileID: {id}}}"),
                    Some(at) => {
                        write!(self.text, " {{fileID: {id}, guid: {}}}", self.guids.get(at)?)
                    }
                }
                .ok()?;
            }
            _ => {
                for child in children {
                    write!(self.text, "\n{:indent$}{}:", "", child[0].name).ok()?;
                    self.value(child)?;
                }
            }
        }
        if field.aligns {
            self.cursor.align();
        }
        Some(())
    }

    fn scalar(&mut self, field: &Field) -> Option<()> {
        let Self { cursor, text, .. } = self;
        match field.type_name {
            "float" => write!(text, " {}", f32::from_bits(cursor.unsigned(4)? as u32)),
            "double" => write!(text, " {}", f64::from_bits(cursor.unsigned(8)?)),
            name if name.starts_with(['u', 'U']) => {
                write!(text, " {}", cursor.unsigned(field.bytes)?)
            }
            _ => write!(text, " {}", cursor.signed(field.bytes)?),
        }
        .ok()
    }
}

/// Past its header, a file from the editor is little-endian.
struct Cursor<'a> {
    bytes: &'a [u8],
    at: usize,
}

impl<'a> Cursor<'a> {
    fn take(&mut self, count: usize) -> Option<&'a [u8]> {
        let taken = self.bytes.get(self.at..)?.get(..count)?;
        self.at += count;
        Some(taken)
    }

    fn unsigned(&mut self, size: usize) -> Option<u64> {
        Some(self.take(size)?.iter().rfold(0, |high, &low| high << 8 | u64::from(low)))
    }

    fn signed(&mut self, size: usize) -> Option<i64> {
        let unused = 64 - 8 * size.clamp(1, 8);
        Some((self.unsigned(size)? << unused).cast_signed() >> unused)
    }

    fn terminated(&mut self) -> Option<&'a [u8]> {
        let length = self.bytes.get(self.at..)?.iter().position(|&byte| byte == 0)?;
        Some(&self.take(length + 1)?[..length])
    }

    fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        (0..self.unsigned(4)?).map(|_| item(self)).collect()
    }

    fn align(&mut self) {
        self.at = self.at.next_multiple_of(4);
    }
}
