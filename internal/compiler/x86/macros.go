package x86

import "github.com/weald-sim/weald/internal/compiler/macros"

// Macros serve both instruction sets. Templates use the first five, and the rest only save space.
var Macros = macros.Parse(`
#define MULHIGH(x, y, s, t, to) VPSRLQ $32, x, s; VPSRLQ $32, y, t; VPMULUDQ s, t, s; VPMULUDQ x, y, to; VSHUFPS $0xdd, s, to, to; VPSHUFD $0xd8, to, to
#define ROTATE(by, x, t, to) VPSRLD $(32-by), x, t; VPSLLD $by, x, to; VPOR t, to, to
#define GATHER8(from, t, to) VPCMPEQD t, t, t; VPXOR to, to, to; VPGATHERDD t, from, to
#define GATHER16(from, t, to) KXNORW K0, K0, t; VPXORD to, to, to; VPGATHERDD from, t, to
#define PERMUTE8(low, high, by, s, t, to) VPERMD high, by, s; VPSLLD $28, by, t; VPERMD low, by, to; VBLENDVPS t, s, to, to

#define ENTER(vectors, scratch) MOVQ call+0(FP), AX; MOVQ vectors(AX), BX; MOVQ scratch(AX), CX
#define ARGUMENT(to) MOVQ call+0(FP), to
#define FLUSHING(spare) VSTMXCSR spare; MOVL $0x9fc0, 4(CX); VLDMXCSR 4(CX)
#define LEAVE(spare) VLDMXCSR spare; VZEROUPPER; RET
#define LOAD(pointer, t, row, to) MOVQ pointer, t; VMOVUPS (t)(row*4), to
#define STORE8(pointer, t, row, old, where, x, new) LOAD(pointer, t, row, old); VBLENDVPS where, x, old, new; VMOVUPS new, (t)(row*4)
#define STORE16(pointer, t, row, where, x) MOVQ pointer, t; VMOVUPS x, where, (t)(row*4)
#define SPLAT(x, t, to) VMOVD x, t; VPBROADCASTD t, to
#define BITS8(where, count) VMOVMSKPS where, count; RORXL $29, count, count
#define COUNT8(where, picks, count, to) BITS8(where, count); VMOVUPS (picks)(count*4), to; POPCNTL count, count
#define COUNT16(where, count) KMOVW where, count; POPCNTL count, count
#define PACK16(x, where) VPCOMPRESSD x, where, x
#define QUADS8(at, base, a, b, to) VBROADCASTF128 at(base)(a*4), to; VINSERTF128 $1, at(base)(b*4), to, to
#define QUADS16(at, base, a, b, c, d, to) VBROADCASTF32X4 at(base)(a*4), to; VINSERTF32X4 $1, at(base)(b*4), to, to; VINSERTF32X4 $2, at(base)(c*4), to, to; VINSERTF32X4 $3, at(base)(d*4), to, to
#define ZIP(x, y, low, high) VPUNPCKLDQ x, y, low; VPUNPCKHDQ x, y, high
#define MIX8(by, x, y, t) VPADDD y, x, x; ROTATE(by, y, t, y); VXORPS y, x, y
#define MIX16(by, x, y) VPADDD y, x, x; VPROLD $by, y, y; VXORPS y, x, y
#define MIXKEYED8(by, x, y, t, key, next) VPADDD y, x, x; ROTATE(by, y, t, y); VPADDD key(BX), x, t; VXORPS y, x, x; VPADDD next(BX), x, x
#define MIXES8(a, b, c, x, y, t) MIX8(a, x, y, t); MIX8(b, x, y, t); MIX8(c, x, y, t)
#define MIXES16(a, b, c, x, y) MIX16(a, x, y); MIX16(b, x, y); MIX16(c, x, y)
#define HORNER(x, c, sum) VMULPS sum, x, sum; VADDPS c, sum, sum
#define SKIP(word, t, bound, label) MOVL word, t; CMPQ t, $bound; JLS label
#define LOOKUP8(pointer, page, at, half, i, s, t, to, length, n, done) MOVQ pointer, page; PERMUTE8(at(page), half(page), i, s, t, to); SKIP(length, n, 16, done); GATHER8(at(page)(i*4), s, to); done:
#define LOOKUP16(pointer, page, at, i, to, length, n, t, done) MOVQ pointer, page; VPERMD at(page), i, to; SKIP(length, n, 16, done); GATHER16(at(page)(i*4), t, to); done:
#define inc(by, x) LEAQ by(x), x
#define NEXT(by, x, end, label) inc(by, x); CMPQ x, end; JCS label
#define DUP2(a, b, base, x, y) VBROADCASTSS a(base), x; VBROADCASTSS b(base), y
#define TAGS2(a, b, base, x, y) MOVWLZX a(base), x; MOVWLZX b(base), y
#define RECORD8(first, second, tags, a, b, at, base, to) TAGS2(first, second, tags, a, b); QUADS8(at, base, a, b, to)
#define RECORD16(first, second, third, fourth, tags, a, b, c, d, at, base, to) TAGS2(first, second, tags, a, b); TAGS2(third, fourth, tags, c, d); QUADS16(at, base, a, b, c, d, to)
#define TRANSPOSE(a, b, c, d, t) ZIP(a, b, t, b); ZIP(c, d, a, d); ZIP(a, t, c, t); ZIP(d, b, a, b)
#define UMAX(x, most) CMPQ most, x; CMOVQCS x, most
#define FAIL8(where, done, pointer, t, row, old, x, failed) VTESTPS where, where; JEQ done; STORE8(pointer, t, row, old, where, x, where); MOVL $1, t; MOVL t, failed; done:
#define FAIL16(where, done, pointer, t, row, x, failed) KORTESTW where, where; JEQ done; STORE16(pointer, t, row, where, x); MOVL $1, t; MOVL t, failed; done:
#define addu(uniform, x) VPADDD uniform(BX), x, x
#define faddu(uniform, x) VADDPS uniform(BX), x, x
#define fmulu(uniform, x) VMULPS uniform(BX), x, x
#define U(uniform, to) VMOVUPS uniform(BX), to
#define G(spilled, to) VMOVUPS spilled(CX), to
#define P(x, spilled) VMOVUPS x, spilled(CX)
#define U3(a, x, b, y, c, z) U(a, x); U(b, y); U(c, z)
#define U6(a, s, b, t, c, u, d, x, e, y, f, z) U3(a, s, b, t, c, u); U3(d, x, e, y, f, z)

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
