package neon

import "github.com/weald-sim/weald/internal/compiler/macros"

// Macros has the three that templates use, and then some that only save space.
var Macros = macros.Parse(`
#define LANE(i, to, indices, base) VMOV indices.S[i], R27; ADD R27<<2, base, R27; VLD1 (R27), to.S[i]
#define GATHER(to, indices, base) LANE(0, to, indices, base); LANE(1, to, indices, base); LANE(2, to, indices, base); LANE(3, to, indices, base)
#define PAGE(base) VLD1 (base), [V28.B16, V29.B16, V30.B16, V31.B16]

#define ENTER(vectors, scratch) MOVD call+0(FP), R0; MOVD vectors(R0), R1; MOVD scratch(R0), R2
#define FLUSHING(t) MRS FPCR, t; MOVD t, (R2); ORR $(1<<24), t; MSR t, FPCR
#define LEAVE(t) MOVD (R2), t; MSR t, FPCR; RET
#define LOAD(pointer, t, row, to) MOVD pointer, t; ADD row<<2, t, t; FMOVQ (t), to
#define DUP(offset, base, t, to) ADD $offset, base, t; VLD1R (t), [to.S4]
#define DUP3(a, b, c, base, t, x, y, z) DUP(a, base, t, x); DUP(b, base, t, y); DUP(c, base, t, z)
#define DUP2(a, b, base, t, x, y) DUP(a, base, t, x); DUP(b, base, t, y)
#define RECORD(tag, t, base, at, to) MOVHU tag, t; ADD t<<2, base, t; FMOVQ at(t), to
#define inc(by, x) ADD $by, x, x
#define NEXT(by, x, end, label) inc(by, x); CMP x, end; BHI label
#define ANY(x) FMOVD x, R27; CMP ZR, R27
#define SKIP(word, t, bound, label) MOVWU word, t; CMP $bound, t; BLS label
#define LOOKUP(at, array, page, pick, length, to, indices, done) ADD $at, array, page; PAGE(page); WORD $pick; SKIP(length, page, 16, done); ADD $at, array, array; GATHER(to, indices, array); done:
#define STORE(pointer, t, row, x, blend) LOAD(pointer, t, row, x); WORD $blend; FMOVQ x, (t)
#define PRODUCT(a, b, c, d) WORD $a; CBZ R26, 8(PC); WORD $b; WORD $c; WORD $0x4f0167fd; WORD $0x6e3ddf9c; WORD $0x4f04441d; WORD $0x6e3cefbd; WORD $d
#define U(uniform, to) FMOVQ uniform(R1), to
#define G(spilled, to) FMOVQ spilled(R2), to
#define P(x, spilled) FMOVQ x, spilled(R2)
#define U3(a, x, b, y, c, z) U(a, x); U(b, y); U(c, z)
#define W8(a, b, c, d, e, f, h, i) WORD $a; WORD $b; WORD $c; WORD $d; WORD $e; WORD $f; WORD $h; WORD $i
#define W6(a, b, c, d, e, f) WORD $a; WORD $b; WORD $c; WORD $d; WORD $e; WORD $f
#define W5(a, b, c, d, e) WORD $a; WORD $b; WORD $c; WORD $d; WORD $e
#define W4(a, b, c, d) WORD $a; WORD $b; WORD $c; WORD $d
#define W3(a, b, c) WORD $a; WORD $b; WORD $c
#define W2(a, b) WORD $a; WORD $b
#define W(a) WORD $a
#define Q FMOVQ
#define D MOVD
`)
