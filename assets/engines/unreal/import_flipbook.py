"""Written by flipbake. In Unreal, run it with Tools > Execute Python Script.

It imports the files beside it, sets up each texture, and makes a Paper2D flipbook.
Run it again after a bake, and it updates the same assets.
For Niagara, set the sprite renderer's Sub Image Size to COLUMNS x ROWS.
"""

import json
import re
from pathlib import Path
from typing import Any

import unreal

NAME = "NAME"
DEEP = False  # The pictures are 16-bit PNGs.
HERE = Path(__file__).parent
TOOLS = unreal.AssetToolsHelpers.get_asset_tools()
ASSETS = unreal.EditorAssetLibrary
COMPRESSION = unreal.TextureCompressionSettings


def asset_name(text: str) -> str:
    return re.sub(r"[^\w-]", "_", text)


FOLDER = f"/Game/Flipbooks/{asset_name(NAME)}"


def read_sheet(file: str) -> Any:
    return json.loads((HERE / file).read_text(encoding="utf-8"))


def update(asset: Any, **values: Any) -> None:
    """One at a time: some objects follow a change only when told which property changed."""
    for name, value in values.items():
        asset.set_editor_property(name, value)


def find_or_create(folder: str, name: str, kind: Any, factory: Any) -> Any:
    name = asset_name(name)
    if ASSETS.does_asset_exist(f"{folder}/{name}"):
        return ASSETS.load_asset(f"{folder}/{name}")
    return TOOLS.create_asset(name, folder, kind, factory)


def import_texture(file: str, folder: str) -> Any:
    """A texture that is already there is reimported."""
    task = unreal.AssetImportTask()
    update(task, filename=str(HERE / file), destination_path=folder)
    update(task, automated=True, replace_existing=True)
    TOOLS.import_asset_tasks([task])
    return ASSETS.load_asset(task.get_editor_property("imported_object_paths")[0])


def import_light(file: str, folder: str, compression: Any, is_data: bool = False) -> Any:
    texture = import_texture(file, folder)
    is_float = file.endswith(".exr")
    is_srgb = not (is_float or is_data)
    compression = COMPRESSION.TC_HDR if is_float else compression
    update(texture, compression_settings=compression, srgb=is_srgb)
    if DEEP and is_srgb:
        # Unreal takes 16 bits for linear light.
        source = texture.get_editor_property("source_color_settings")
        update(source, encoding_override=unreal.TextureSourceEncoding.TSE_S_RGB)
        update(texture, source_color_settings=source)
    return texture


def import_maps(flipbook: dict[str, Any]) -> None:
    for kind, compression in [
        ("motion", COMPRESSION.TC_VECTOR_DISPLACEMENTMAP),
        ("normal", COMPRESSION.TC_NORMALMAP),
    ]:
        if kind in flipbook:
            texture = import_texture(flipbook[kind]["image"], FOLDER)
            # Unreal's green points down.
            flip = kind == "normal" and not flipbook[kind].get("flip_green", False)
            update(texture, compression_settings=compression, srgb=False, flip_green_channel=flip)
    for kind, compression in [
        ("emission", COMPRESSION.TC_DEFAULT),
        ("positive", COMPRESSION.TC_BC7),
        ("negative", COMPRESSION.TC_BC7),
    ]:
        if kind in flipbook:
            import_light(flipbook[kind]["image"], FOLDER, compression)


def import_atlas(meta: dict[str, Any]) -> Any:
    flipbook, filters = meta["flipbook"], unreal.TextureFilter
    is_data = flipbook.get("packed", False)
    texture = import_light(meta["image"], f"{FOLDER}/Textures", COMPRESSION.TC_EDITOR_ICON, is_data)
    update(
        texture,
        lod_group=unreal.TextureGroup.TEXTUREGROUP_PIXELS2D,
        filter=filters.TF_NEAREST if flipbook.get("pixel_art") else filters.TF_BILINEAR,
    )
    import_maps(flipbook)
    return texture


def sprite_material(alpha: str, texture: Any) -> Any:
    """Paper2D's own materials blend only straight alpha."""
    if alpha == "straight":
        return unreal.load_asset("/Paper2D/TranslucentUnlitSpriteMaterial")
    graph, modes = unreal.MaterialEditingLibrary, unreal.BlendMode
    # A material compiles for an sRGB texture or for a linear one.
    name = f"{NAME}_{alpha}" + ("" if texture.get_editor_property("srgb") else "_linear")
    material = find_or_create(FOLDER, name, unreal.Material, unreal.MaterialFactoryNew())
    if graph.get_num_material_expressions(material) == 0:
        blend_mode = modes.BLEND_ADDITIVE if alpha == "additive" else modes.BLEND_ALPHA_COMPOSITE
        unlit = unreal.MaterialShadingModel.MSM_UNLIT
        update(material, blend_mode=blend_mode, shading_model=unlit, two_sided=True)
        sample = graph.create_material_expression(
            material, unreal.MaterialExpressionTextureSampleParameter2D
        )
        sample.set_editor_property("parameter_name", "SpriteTexture")
        # Set alone, the texture also picks the sampler type.
        sample.set_editor_property("texture", texture)
        graph.connect_material_property(sample, "RGB", unreal.MaterialProperty.MP_EMISSIVE_COLOR)
        graph.connect_material_property(sample, "A", unreal.MaterialProperty.MP_OPACITY)
        graph.recompile_material(material)
    return material


def make_sprite(name: str, frame: dict[str, Any], texture: Any, material: Any) -> Any:
    """Paper2D's sheet importer would add a new sprite on each run, so this does its work."""
    cell, offset, size = frame["frame"], frame["spriteSourceSize"], frame["sourceSize"]
    pivot = unreal.Vector2D(
        cell["x"] - offset["x"] + frame["pivot"]["x"] * size["w"],
        cell["y"] - offset["y"] + frame["pivot"]["y"] * size["h"],
    )
    factory = unreal.PaperSpriteFactory()
    sprite = find_or_create(f"{FOLDER}/Frames", name, unreal.PaperSprite, factory)
    # The default shape goes by alpha, and would cut added light away.
    shape = sprite.get_editor_property("render_geometry")
    update(shape, geometry_type=unreal.SpritePolygonMode.SOURCE_BOUNDING_BOX)
    update(
        sprite,
        source_texture=texture,
        source_uv=unreal.Vector2D(cell["x"], cell["y"]),
        source_dimension=unreal.Vector2D(cell["w"], cell["h"]),
        snap_pivot_to_pixel_grid=False,
        pivot_mode=unreal.SpritePivotMode.CUSTOM,
        custom_pivot_point=pivot,
        default_material=material,
        render_geometry=shape,
    )
    return sprite


def main() -> None:
    first = read_sheet(f"{NAME}.paper2dsprites")
    sheets = [first, *map(read_sheet, first["meta"].get("related_multi_packs", []))]
    textures = [import_atlas(sheet["meta"]) for sheet in sheets]
    material = sprite_material(first["meta"]["flipbook"]["alpha"], textures[0])
    key_frames = []
    for sheet, texture in zip(sheets, textures):
        for name, frame in sheet["frames"].items():
            key_frame = unreal.PaperFlipbookKeyFrame()
            update(key_frame, sprite=make_sprite(name, frame, texture, material), frame_run=1)
            key_frames.append(key_frame)

    factory = unreal.PaperFlipbookFactory()
    # directions> length = first["meta"]["flipbook"]["frames_per_direction"]
    flipbook = find_or_create(FOLDER, f"{NAME}_Flipbook", unreal.PaperFlipbook, factory)
    fps = first["meta"]["flipbook"]["fps"]
    # directions> for direction, start in enumerate(range(0, len(key_frames), length)):
    # directions>     name, own = f"{NAME}_dir{direction}_Flipbook", key_frames[start:][:length]
    # directions>     flipbook = find_or_create(FOLDER, name, unreal.PaperFlipbook, factory)
    # directions>     update(flipbook, key_frames=own, frames_per_second=fps)
    # directions>     update(flipbook, default_material=material)
    update(flipbook, key_frames=key_frames, frames_per_second=fps, default_material=material)
    ASSETS.save_directory(FOLDER)


main()
