// The textures that a canvas item's node gives it.

/** The sprite's own picture. */
uniform sampler2D TEXTURE : source_color;
/** The sprite's normal map. */
uniform sampler2D NORMAL_TEXTURE : hint_normal;
/** The colour of the sprite's highlights, with its shininess in alpha. */
uniform sampler2D SPECULAR_SHININESS_TEXTURE : source_color;
