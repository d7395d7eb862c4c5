//! What each member of a surface shader's `Input` holds, which its name or semantic decides.

use super::Generator;
use crate::lang::Field;

pub enum Origin<'a> {
    /// A UV set, by its name in the vertex data, under a texture's tiling and offset.
    Uv {
        set: &'static str,
        texture: &'a str,
    },
    VertexColor,
    /// An expression in the fragment function.
    Fragment(String),
    /// Whatever the `vertex:` function wrote.
    Custom,
}

impl Generator<'_> {
    pub(super) fn origin<'a>(&self, member: &'a Field) -> Origin<'a> {
        let semantic = member.semantic.as_deref().unwrap_or_default().to_ascii_uppercase();
        let given = |code: &str| Origin::Fragment(code.to_owned());
        let in_surface_space = |world: &str| match self.writes_normal {
            true => Origin::Fragment(format!("mul({world}, toWorld)")),
            false => given(world),
        };
        match (member.name.as_str(), semantic.as_str()) {
            (_, "COLOR" | "COLOR0") => Origin::VertexColor,
            (_, "VFACE") => given("isFront ? 1.0 : -1.0"),
            (_, "SV_ISFRONTFACE") => given("isFront"),
            ("worldPos", _) => given("i.worldPos"),
            ("screenPos", _) => given("i.screenPos"),
            ("viewDir", _) => in_surface_space("viewDir"),
            ("lightDir", _) => in_surface_space("lightDir"),
            ("worldNormal", _) if self.writes_normal => given("0"),
            ("worldNormal", _) => given("i.normal"),
            ("worldRefl", _) if self.writes_normal => given("-viewDir"),
            ("worldRefl", _) => given("reflect(-viewDir, i.normal)"),
            (name, _) => match name.strip_prefix("internalSurfaceTtoW") {
                Some(row) => Origin::Fragment(format!("toWorld[{row}]")),
                None => uv(name).unwrap_or(Origin::Custom),
            },
        }
    }
}

/// `uv_MainTex` or `uv2_MainTex`.
fn uv(name: &str) -> Option<Origin<'_>> {
    let sets =
        [("uv2", "texcoord1"), ("uv3", "texcoord2"), ("uv4", "texcoord3"), ("uv", "texcoord")];
    let (texture, set) =
        sets.iter().find_map(|&(start, set)| Some((name.strip_prefix(start)?, set)))?;
    let is_name = texture.starts_with(|c: char| c == '_' || c.is_ascii_uppercase());
    is_name.then_some(Origin::Uv { set, texture })
}
