package neon

import (
	"encoding/binary"
	"strings"
	"testing"

	"golang.org/x/arch/arm64/arm64asm"
)

func TestEachWordDisassemblesToItsInstruction(t *testing.T) {
	const lanes, bytes = "v17.4s, v30.4s", "v17.16b, v30.16b"
	type example struct{ operands, want string }
	examples := map[string]example{
		"addv":   {"17 30", "addv s17, v30.4s"},
		"halves": {"17", "movi v17.4s, #0x3f, lsl #24"},
		"least":  {"17", "movi v17.4s, #0x80, lsl #16"},
		"mvn":    {"17 30", "mvn " + bytes},
		"umull":  {"17 30 9", "umull v17.2d, v30.2s, v9.2s"},
		"umull2": {"17 30 9", "umull2 v17.2d, v30.4s, v9.4s"},
		"ext":    {"17 30 9", "ext " + bytes + ", v9.16b, #8"},
		"tbl":    {"17 30 9", "tbl v17.16b, {v30.16b}, v9.16b"},
		"tbl4":   {"17 28 9", "tbl v17.16b, {v28.16b-v31.16b}, v9.16b"},
	}
	for names, e := range map[string]example{
		"fsqrt frintm scvtf fcvtzs neg rev64": {"17 30", lanes},
		"and bic orr eor bit":                 {"17 30 9", bytes + ", v9.16b"},
		"shl ushr sshr sri":                   {"17 30 9", lanes + ", #9"},
	} {
		for name := range strings.FieldsSeq(names) {
			examples[name] = example{e.operands, name + " " + e.want}
		}
	}
	for name := range words {
		e, isSpecial := examples[name]
		if !isSpecial {
			e = example{"17 30 9", name + " " + lanes + ", v9.4s"}
		}
		word, _ := encode(name + " " + e.operands)
		instruction, err := arm64asm.Decode(binary.LittleEndian.AppendUint32(nil, word))
		if got := arm64asm.GNUSyntax(instruction); err != nil || got != e.want {
			t.Errorf("%#x is %q (%v), want %q", word, got, err, e.want)
		}
	}
}
