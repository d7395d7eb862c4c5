// A spot that circles, and leaves a trail that spreads and cools.
uniform sampler2D u_doubleBuffer0;
uniform vec2 u_resolution;
uniform float u_time;
varying vec2 v_texcoord;

float heat(vec2 pixels)
{
    return texture2D(u_doubleBuffer0, v_texcoord + pixels / u_resolution).r;
}

void main()
{
#ifdef DOUBLE_BUFFER_0
    vec2 spot = 0.5 + 0.3 * vec2(cos(6.2831853 * u_time), sin(6.2831853 * u_time));
    float spread = 0.5 * (heat(vec2(0.3)) + heat(vec2(-0.3)));
    gl_FragColor = vec4(max(0.94 * spread, smoothstep(0.09, 0.04, distance(v_texcoord, spot))));
#else
    float here = heat(vec2(0.0));
    gl_FragColor = vec4(sqrt(here), here, here * here * here, 1.0);
#endif
}
