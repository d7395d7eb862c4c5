//! A surface shader's fragment function: fill the input, run the surface, then light it.

use super::input::Origin;
use super::{Alpha, Generator};
use crate::diagnostic::Result;
use crate::scene::Map;

impl Generator<'_> {
    pub(super) fn fragment(&self, map: Map) -> Result<String> {
        let Self { surface, input_type, output_type, .. } = self;
        let fill = self.inputs.iter().map(|member| match self.origin(member) {
            Origin::Fragment(value) => format!("surfaceInput.{} = {value};\n", member.name),
            _ => format!("surfaceInput.{0} = i.input_{0};\n", member.name),
        });
        let fill: String = fill.collect();
        let only_with = |member, code| if self.has_member(output_type, member) { code } else { "" };
        let occlusion = only_with("Occlusion", "s.Occlusion = 1;");
        let [first_normal, world_normal] = match self.writes_normal {
            true => {
                ["s.Normal = float3(0, 0, 1);", "s.Normal = normalize(mul(toWorld, s.Normal));"]
            }
            false => [only_with("Normal", "s.Normal = i.normal;"), ""],
        };

        let (mut uniforms, mut test) = (String::new(), String::new());
        if let Some(cutoff) = surface.value("alphatest") {
            if self.unit.uniforms().iter().all(|uniform| uniform.name != cutoff) {
                uniforms = format!("float {cutoff};");
            }
            test = format!("clip(s.Alpha - {cutoff});");
        }

        let lighting = self.lighting()?;
        let emission = only_with("Emission", "c.rgb += s.Emission;");
        let tint = surface.value("finalcolor").map(|name| format!("{name}(surfaceInput, s, c);"));
        let opaque = if surface.alpha() == Alpha::Opaque { "c.a = 1;" } else { "" };
        let finish = match map {
            Map::Emission => format!("c.rgb = 0;\n{emission}"),
            Map::Normal => {
                let normal = if self.writes_normal { "s.Normal" } else { "i.normal" };
                format!("c.rgb = flipbake_EncodeNormal({normal});")
            }
            _ => format!("{emission}\n{}", tint.unwrap_or_default()),
        };
        Ok(format!(
            "{uniforms}
            float4 flipbake_Fragment(flipbake_Varyings i, bool isFront : SV_IsFrontFace) : SV_Target {{
                float3 viewDir = normalize(UnityWorldSpaceViewDir(i.worldPos));
                float3 lightDir = _WorldSpaceLightPos0.xyz;
                float3x3 toWorld = transpose(float3x3(i.tangent, i.bitangent, i.normal));
                {input_type} surfaceInput = ({input_type})0;
                {fill}
                {output_type} s = ({output_type})0;
                {occlusion}
                {first_normal}
                {function}(surfaceInput, s);
                {test}
                {world_normal}
                {lighting}
                {finish}
                {opaque}
                return c;
            }}\n",
            function = surface.function,
        ))
    }

    /// Code that declares the lit colour `c`, by whichever form the lighting function has.
    fn lighting(&self) -> Result<String> {
        let surface = self.surface;
        let name = format!("Lighting{}", surface.model);
        let function = surface.signature(self.unit, &name).map_err(|error| {
            error.help("the lighting models are Lambert, BlinnPhong, Standard and StandardSpecular")
        })?;
        let types: Vec<_> = function.parameters.iter().map(|field| &*field.type_name).collect();
        let has_ambient = !surface.has("noambient");
        let view =
            if surface.has("halfasview") { "normalize(lightDir + viewDir)" } else { "viewDir" };
        let (arguments, takes_gi) = match types.as_slice() {
            [_, "UnityGI"] => ("gi".to_owned(), true),
            [_, _, "UnityGI"] => (format!("{view}, gi"), true),
            [_, _, _] => ("lightDir, 1.0".to_owned(), false),
            [_, _, _, _] => (format!("lightDir, {view}, 1.0"), false),
            _ => {
                return Err(function
                    .place
                    .error(format!("`{name}` does not have a lighting function's parameters"))
                    .help("use (s, lightDir, atten), (s, lightDir, viewDir, atten), (s, gi) or (s, viewDir, gi)"));
            }
        };
        if types[0] != self.output_type {
            let message = format!("`{name}` takes `{}`, not `{}`", types[0], self.output_type);
            return Err(surface.place.error(message));
        }
        let call = format!("float4 c = {name}(s, {arguments});");
        if !takes_gi {
            let adds = has_ambient && self.has_member(self.output_type, "Albedo");
            return Ok(call + if adds { "c.rgb += s.Albedo * unity_AmbientSky.rgb;" } else { "" });
        }
        let gather = match self.unit.signatures(&format!("{name}_GI")).is_empty() {
            true => String::new(),
            false => {
                format!("{name}_GI(s, flipbake_GIInput(i.worldPos, viewDir, {has_ambient}), gi);")
            }
        };
        Ok(format!("UnityGI gi = flipbake_DirectLight();\n{gather}\n{call}"))
    }
}
