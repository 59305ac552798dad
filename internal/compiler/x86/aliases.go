package x86

import (
	"fmt"
	"slices"
	"strings"
)

// aliases pairs the commonest instructions with short names, which takes a tenth off a file that users commit.
var aliases = []string{
	"VMOVUPS", "mv", "VBROADCASTSS", "dup", "VBLENDVPS", "pick", "VBLENDMPS", "pickm", "VCVTDQ2PS", "itof",
	"VPADDD", "add", "VPSUBD", "sub", "VPMULLD", "mul", "VPSRLD", "shr", "VPSLLD", "shl",
	"VADDPS", "fadd", "VSUBPS", "fsub", "VMULPS", "fmul", "VCMPPS", "fcmp", "VANDPS", "and", "VORPS", "or", "VXORPS", "xor",
}

func aliasMacros() (text string) {
	for pair := range slices.Chunk(aliases, 2) {
		text += fmt.Sprintf("#define %s %s\n", pair[1], pair[0])
	}
	return text
}

func shorten(text string) string {
	var atLineStarts []string
	for _, name := range aliases {
		atLineStarts = append(atLineStarts, "\n"+name+" ")
	}
	return strings.NewReplacer(atLineStarts...).Replace(text)
}
