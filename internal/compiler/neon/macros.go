package neon

import "github.com/weald-sim/weald/internal/compiler/macros"

// Macros has the three that templates use, and then some shorter names.
var Macros = macros.Parse(`
#define LANE(i, to, indices, base) VMOV indices.S[i], R27; ADD R27<<2, base, R27; VLD1 (R27), to.S[i]
#define GATHER(to, indices, base) LANE(0, to, indices, base); LANE(1, to, indices, base); LANE(2, to, indices, base); LANE(3, to, indices, base)
#define PAGE(base) VLD1 (base), [V28.B16, V29.B16, V30.B16, V31.B16]

#define W WORD
#define Q FMOVQ
#define D MOVD
`)
