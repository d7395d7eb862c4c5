// What a fragment shader may use without declaring it. Its own declarations hide these.

vec4 gl_FragCoord;
bool gl_FrontFacing;
vec4 gl_FragColor;
vec4 gl_FragData[1];

uniform vec3 iResolution;
uniform float iTime;
uniform float iGlobalTime;
uniform float iTimeDelta;
uniform float iFrameRate;
uniform int iFrame;
uniform float iChannelTime[4];
uniform vec3 iChannelResolution[4];
uniform vec4 iMouse; // In pixels from the bottom left: where the mouse is, then where it was pressed
uniform vec4 iDate; // The year, the month from 0, the day, and the seconds since midnight
uniform float iSampleRate;

// The site shows a failed assertion in colour. A bake goes on.
void st_assert(bool holds) {}
void st_assert(bool holds, int code) {}
