package neon

import (
	"fmt"
	"strconv"
	"strings"
)

// words has the vector instructions, most of which Go's assembler lacks. Each is on four
// 32-bit lanes or on bytes, and has zero for its registers: the result's, and one or two inputs'.
var words = map[string]uint32{
	"fadd": 0x4e20d400, "fsub": 0x4ea0d400, "fmul": 0x6e20dc00, "fdiv": 0x6e20fc00, "fmla": 0x4e20cc00,
	"fmin": 0x4ea0f400, "fmax": 0x4e20f400, "fsqrt": 0x6ea1f800, "frintm": 0x4e219800, "scvtf": 0x4e21d800, "fcvtzs": 0x4ea1b800,
	"fcmeq": 0x4e20e400, "fcmge": 0x6e20e400, "fcmgt": 0x6ea0e400, "facge": 0x6e20ec00,
	"add": 0x4ea08400, "sub": 0x6ea08400, "mul": 0x4ea09c00, "neg": 0x6ea0b800,
	"smin": 0x4ea06c00, "smax": 0x4ea06400, "umin": 0x6ea06c00, "umax": 0x6ea06400, "umaxp": 0x6ea0a400, "addv": 0x4eb1b800,
	"cmeq": 0x6ea08c00, "cmgt": 0x4ea03400, "cmhi": 0x6ea03400,
	"and": 0x4e201c00, "bic": 0x4e601c00, "orr": 0x4ea01c00, "eor": 0x6e201c00, "mvn": 0x6e205800, "bit": 0x6ea01c00,
	"ushl": 0x6ea04400, "sshl": 0x4ea04400, "shl": 0x4f205400, "ushr": 0x6f200400, "sshr": 0x4f200400, "sri": 0x6f204400,
	"umull": 0x2ea0c000, "umull2": 0x6ea0c000, "uzp2": 0x4e805800,
	"halves": 0x4f0167e0, "least": 0x4f044400, // 0.5, and the least normal number
	"zip1": 0x4e803800, "zip2": 0x4e807800, "rev64": 0x4ea00800, "ext": 0x6e004000, "tbl": 0x4e000000, "tbl4": 0x4e006000,
}

// encode returns the word for a line such as "fadd 1 2 3", whose numbers are registers or, last, the count of a shift.
func encode(line string) (word uint32, isVector bool) {
	fields := strings.Fields(line)
	if word, isVector = words[fields[0]]; !isVector {
		return 0, false
	}
	for i, field := range fields[1:] {
		number, _ := strconv.Atoi(field) // the templates have nothing else
		if i == 2 && (fields[0] == "ushr" || fields[0] == "sshr" || fields[0] == "sri") {
			number = 32 - number
		}
		word |= uint32(number) << [...]int{0, 5, 16}[i]
	}
	return word, true
}

func (neon) Line(text string) string {
	if word, isVector := encode(text); isVector {
		return fmt.Sprintf("WORD $%#x", word)
	}
	return strings.ReplaceAll(text, ", ", ",")
}
