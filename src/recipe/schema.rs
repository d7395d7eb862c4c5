//! The recipe's JSON Schema, and what it tells of where each key belongs.

use super::{Recipe, fluid, frame, layer};

pub fn schema() -> schemars::Schema {
    /// TOML has no null, so a default that is or may hold one could not be written.
    fn drop_null_defaults(schema: &mut schemars::Schema) {
        if schema
            .get("default")
            .is_some_and(|value| value.is_null() || value.is_object() || value[0].is_object())
        {
            schema.remove("default");
        }
        schema.remove("writeOnly");
    }
    let settings = schemars::generate::SchemaSettings::draft07()
        .with_transform(schemars::transform::RecursiveTransform(drop_null_defaults));
    let mut schema = settings.into_generator().into_root_schema_for::<Recipe>();

    fluid::allow_following(&mut schema);

    // A layer's table also holds its effect's recipe, and looks.
    let keys = |table: &str| {
        let properties = schema.pointer(&format!("{table}/properties"));
        properties.and_then(|it| it.as_object()).cloned().unwrap_or_default().into_iter()
    };
    let of_recipe = keys("").filter(|(key, _)| !layer::WHOLE_RECIPES_ONLY.contains(&&**key));
    let looks =
        keys("/definitions/FrameSettings").filter(|(key, _)| frame::LOOKS.contains(&&**key));
    if let Some(layer) = schema.pointer_mut("/definitions/Placement/properties") {
        of_recipe.chain(looks).for_each(|(key, about)| layer[key] = about);
    }
    schema
}

/// A key in the wrong table is as common a slip as a misspelt one.
pub(super) fn home_of(key: &str) -> Option<&'static str> {
    let schema = schema();
    let homes = [
        ("", "at the top, before any [table]"),
        ("/definitions/Time", "under [time]"),
        ("/definitions/FrameSettings", "under [frame]"),
        ("/definitions/Scene", "under [scene]"),
        ("/definitions/Camera", "in scene.camera"),
        ("/definitions/Light", "in scene.light"),
        ("/definitions/Output", "under [[output]]"),
        ("/definitions/Placement", "in a layer, such as [layers.fire]"),
        ("/definitions/Particles", "under [particles]"),
        ("/definitions/Fluid", "under [fluid]"),
        ("/definitions/FluidEmitter", "in an emitter, such as [fluid.emitters.logs]"),
    ];
    let home = homes
        .iter()
        .find(|(table, _)| schema.pointer(&format!("{table}/properties/{key}")).is_some());
    home.map(|(_, home)| *home).or(key.starts_with('_').then_some("under [params]"))
}
