// The results of a reduction, in the fixed point of package fixed. The third axis of a dispatch picks the result.

#include "arithmetic.glsl"
#include "sums.glsl"

#define OWNERS INPUT(FIRST)[0]
#define RESULT (FIRST + 8 + 9 * gl_WorkGroupID.z)
#define TERMS INPUT(RESULT)
#define SUMS WORDS(RESULT + 2)
#define COLUMN WORDS(RESULT + 4)
#define IS_SUM ((WORD(RESULT + 6) & 1) != 0)
#define IS_FLOAT ((WORD(RESULT + 6) & 2) != 0)
#define IS_LOWEST ((WORD(RESULT + 6) & 4) != 0)
#define KEEPS ((WORD(RESULT + 6) & 8) != 0)
#define QUANTUM FLOAT(RESULT + 7)
#define OVERFLOW WORD(RESULT + 8)
