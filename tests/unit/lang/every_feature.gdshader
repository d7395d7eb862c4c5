#version 300 es
#define TWICE( x ) ( x ) * 2.0
shader_type spatial ; render_mode unshaded , blend_add ; precision highp float ;
group_uniforms look . tint ;
/** A colour. */
instance uniform vec3 tint : source_color , hint_range ( 0 , 1.0 ) , hint_enum ( "A" ) = vec3 ( 0.5 ) ;
uniform mat3x2 turn = mat3x2 ( 1.0 ) ; uniform sampler2D grain ; uniform samplerCube sky ; uniform sampler3D fog ;
layout ( std140 ) uniform Block { ivec2 cell ; } block ;
varying flat int id ; const int N = 2 ; float total ;
struct Ray { vec3 from , to ; float [ N ] span ; } ;
float [ N ] swap ( float a [ N ] ) ;
float [ N ] swap ( float a [ N ] ) { return float [ ] ( a [ 1 ] , a [ 0 ] ) ; }
bool note ( inout float x , out vec2 y ) { total += x ++ ; y = vec2 ( x ) ; return x > 1.0 ; }
float max ( vec2 v ) { return max ( v . s , v . t ) ; }
void place ( ) { id = 3 ; }
vec4 shade ( ) {
  highp vec2 p = turn * tint , q ; mat2 m = { p , vec2 ( 1 , 0 ) } ; uint bits = 0xFFu , carry ;
  Ray ray = Ray ( tint , tint . zyx , swap ( float [ 2 ] ( 1.0 , p . x ) ) ) , other = ray ;
  m [ id ] [ id ] = TWICE( p . y ) ; p *= inverse ( m ) * mat2 ( outerProduct ( tint , p ) ) ;
  for ( int i = 0 ; i < ray . span . length ( ) && note ( p . x , q ) ; i ++ ) other . span [ i ] ++ ;
  switch ( id ) { case 0 : float f = modf ( p . x , q . y ) ; default : f = __LINE__ ; break ; }
  p = ray == other ^^ p != q ? mix ( p , q , lessThan ( p , q ) ) : note ( total , q ) ? q : - p ;
  bits = uaddCarry ( bits , packHalf2x16 ( p ) , carry ) >> 2 | bitfieldExtract ( bits , 1 , 2 ) ;
  if ( ! any ( isnan ( p ) ) || max ( p ) > 1.0 ) discard ;
  vec4 c = textureGrad ( grain , p , dFdx ( p ) , dFdy ( p ) ) + texture ( sky , tint , 1.0 ) ;
  c += texelFetchOffset ( grain , block . cell , 0 , ivec2 ( 1 ) ) + textureGather ( grain , p , 1 ) ;
  return c + textureProjLod ( fog , c , 0.0 ) + vec4 ( textureSize ( fog , 0 ) , mod ( total , 2.0 ) ) * unpackUnorm4x8 ( bits ) ;
}
