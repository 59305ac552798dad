package macros

import "testing"

func TestShorten(t *testing.T) {
	set := Parse(`
#define UNUSED(x) PUSH x
#define BUMP(by, x) LEAQ by(x), x
#define LOAD(from, t, to) MOVQ from, t; MOVL (t), to
#define NEXT(x, again) BUMP(4, x); JMP again
#define mq MOVQ`)
	const text = `MOVQ (DX),R8
MOVL (R8),R9
MOVQ 8(DX),R8
MOVL (R10),R9
LEAQ 4(R8),R8
JMP l1
LEAQ -4(R8),R8
LEAQ 4(R8),R9
MOVQ 8(DX),R8`
	const want = `#define BUMP(by, x) LEAQ by(x), x
#define LOAD(from, t, to) MOVQ from, t; MOVL (t), to
#define NEXT(x, again) BUMP(4, x); JMP again
#define mq MOVQ
LOAD((DX),R8,R9)
mq 8(DX),R8
MOVL (R10),R9
NEXT(R8,l1)
BUMP(-4,R8)
LEAQ 4(R8),R9
mq 8(DX),R8`
	if got := set.Shorten(text); got != want {
		t.Errorf("got\n%s", got)
	}
}
