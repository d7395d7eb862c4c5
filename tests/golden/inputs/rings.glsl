// Rings of light on black, yellower towards the top.
void mainImage(out vec4 fragColor, in vec2 fragCoord)
{
    vec2 p = (2.0 * fragCoord - iResolution.xy) / iResolution.y;
    float wobble = 0.03 * sin(5.0 * atan(p.y, p.x));
    float ring = smoothstep(0.12, 0.0, abs(fract(1.5 * (length(p) + wobble) - iTime) - 0.5) - 0.05);
    float fade = smoothstep(0.95, 0.5, length(p));
    fragColor = vec4(vec3(1.0, 0.6 + 0.4 * p.y, 0.3) * ring * fade, ring);
}
