package x86

import "github.com/weald-sim/weald/internal/compiler/macros"

// Macros serve both instruction sets. Templates use the first five, and the rest are shorter names.
var Macros = macros.Parse(`
#define MULHIGH(x, y, s, t, to) VPSRLQ $32, x, s; VPSRLQ $32, y, t; VPMULUDQ s, t, s; VPMULUDQ x, y, to; VSHUFPS $0xdd, s, to, to; VPSHUFD $0xd8, to, to
#define ROTATE(by, x, t, to) VPSRLD $(32-by), x, t; VPSLLD $by, x, to; VPOR t, to, to
#define GATHER8(from, t, to) VPCMPEQD t, t, t; VPXOR to, to, to; VPGATHERDD t, from, to
#define GATHER16(from, t, to) KXNORW K0, K0, t; VPXORD to, to, to; VPGATHERDD from, t, to
#define PERMUTE8(low, high, by, s, t, to) VPERMD high, by, s; VPSLLD $28, by, t; VPERMD low, by, to; VBLENDVPS t, s, to, to

#define mv VMOVUPS
#define dup VBROADCASTSS
#define pick VBLENDVPS
#define pickm VBLENDMPS
#define itof VCVTDQ2PS
#define ftoi VCVTTPS2DQ
#define add VPADDD
#define sub VPSUBD
#define mul VPMULLD
#define shr VPSRLD
#define sar VPSRAD
#define shl VPSLLD
#define rol VPROLD
#define min VPMINSD
#define max VPMAXSD
#define umin VPMINUD
#define umax VPMAXUD
#define eq VPCMPEQD
#define gt VPCMPGTD
#define cmp VPCMPD
#define ucmp VPCMPUD
#define fadd VADDPS
#define fsub VSUBPS
#define fmul VMULPS
#define fdiv VDIVPS
#define fma VFMADD231PS
#define fmin VMINPS
#define fmax VMAXPS
#define fcmp VCMPPS
#define and VANDPS
#define andn VANDNPS
#define or VORPS
#define xor VXORPS
#define perm VPERMD
#define mq MOVQ
#define ml MOVL
#define mw MOVWLZX
#define mk KMOVW
#define kand KANDW
#define kandn KANDNW
#define imul IMUL3Q
#define lea LEAQ
`)
