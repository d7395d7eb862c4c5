#define SQUARE(x) ( x * x )
#if defined ( SQUARE ) && 2 > 1
#define N 2
#endif
Texture2D _T ; SamplerState sampler_T ; sampler2D _S ; float4x4 _M ; static const float2 K [ ] = { 1 , 2 , 3 , 4 } ;
struct V { float4 p : SV_Position ; float2 uv [ N ] : TEXCOORD0 ; float sum ( ) { return p . x + uv [ 1 ] . y ; } } ;
V vert ( float4 p : POSITION ) { V o = ( V ) 0 ; o . p = mul ( _M , p ) ; return o ; }
bool walk ( inout float2 z , out int n , float by = 0.5 ) {
for ( n = 0 ; n < 9 ; n ++ ) { if ( dot ( z , z ) > 4 ) return true ; z += K [ n & 1 ] * by ; continue ; }
do { z . x -- ; } while ( false ) ; return false ; }
float4 frag ( V i ) : SV_Target { int n ; float w , h ; _T . GetDimensions ( w , h ) ;
switch ( walk ( i . uv [ 0 ] , n ) ? n : - 1 ) { case 1 : discard ; default : break ; }
clip ( SQUARE ( w ) ) ; sincos ( i . sum ( ) , w , h ) ;
return _T . SampleGrad ( sampler_T , w , ddx ( h ) , 0 ) + tex2Dlod ( _S , float4 ( _M . _m00_m11 , refract ( w , h , 1 ) , pow ( h , 3 ) ) ) ; }
