package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
)

// program is the code of an executable's kernels.
type program struct {
	path string
	// code has the instruction at each address, and spans each function's first and last.
	code  map[uint64]string
	spans map[string][2]uint64
	jumps map[uint64]bool
}

var (
	function    = regexp.MustCompile(`^[0-9a-f]+ <(.*)>:`)
	ofKernels   = regexp.MustCompile(`(?m) [tT] (.*/compiled\..*)`)
	instruction = regexp.MustCompile(`^ *([0-9a-f]+):\s+(.*)`)
	target      = regexp.MustCompile(`0x[0-9a-f]+ <.*`)
	endsBlock   = regexp.MustCompile(`^(b|bl|blr|br|ret|b\.\w+|[ct]bn?z|msr)\b`)
	call        = regexp.MustCompile(`(?m)^(blr?|ret)\b.*`)
	cycles      = regexp.MustCompile(`Total Cycles: +(\d+)`)
)

func output(input, name string, args ...string) string {
	command := exec.Command(name, args...)
	command.Stdin, command.Stderr = strings.NewReader(input), os.Stderr
	return string(must(command.Output()))
}

func disassemble(path string) program {
	p, name := program{path: path, code: map[uint64]string{}, spans: map[string][2]uint64{}, jumps: map[uint64]bool{}}, ""
	var names []string
	for _, match := range ofKernels.FindAllStringSubmatch(output("", "llvm-nm-19", path), -1) {
		names = append(names, match[1])
	}
	for line := range strings.Lines(output("", "llvm-objdump-19", "--no-show-raw-insn", "--disassemble-symbols="+strings.Join(names, ","), path)) {
		if match := function.FindStringSubmatch(line); match != nil {
			name = match[1]
		} else if match := instruction.FindStringSubmatch(line); match != nil {
			address, span := must(strconv.ParseUint(match[1], 16, 64)), p.spans[name]
			if span[0] == 0 {
				span[0] = address
			}
			p.code[address], p.spans[name] = target.ReplaceAllString(match[2], "."), [2]uint64{span[0], address}
			p.jumps[address] = endsBlock.MatchString(match[2])
		}
	}
	return p
}

// trace returns the addresses of the instructions that some kernels run, in order.
func (p program) trace(kernels string, args ...string) (addresses []uint64) {
	var filter []string
	for name, span := range p.spans {
		if strings.Contains(name, "/compiled."+kernels) {
			filter = append(filter, fmt.Sprintf("%#x..%#x", span[0], span[1]))
		}
	}
	logged := output("", "qemu-aarch64", append([]string{"-d", "exec,nochain", "-D", "/dev/stdout", "-dfilter", strings.Join(filter, ","), p.path}, args...)...)
	for line := range strings.Lines(logged) {
		if !strings.HasPrefix(line, "Trace ") {
			continue
		}
		// qemu logs blocks, which end at a jump, at the end of a page, or at their greatest length.
		const page, longest = 4096, 512
		first := must(strconv.ParseUint(strings.SplitN(line, "/", 3)[1], 16, 64))
		for address, ended := first, false; !ended; address += 4 {
			addresses = append(addresses, address)
			ended = p.jumps[address] || (address+4)%page == 0 || address+4 == first+4*longest
		}
	}
	if addresses == nil {
		log.Fatalf("no kernel ran for %v", args)
	}
	return addresses
}

// pace returns a core's cycles for each instruction, over stretches that are spread along a trace.
func (p program) pace(trace []uint64, core string) float64 {
	const stretches, length = 16, 2000
	var sample strings.Builder
	for i := range stretches {
		for _, address := range trace[i*(len(trace)-length)/stretches:][:length] {
			sample.WriteString(p.code[address] + "\n")
		}
	}
	// llvm-mca would charge a call 100 cycles, and warn of a return.
	report := output(call.ReplaceAllString(sample.String(), "b ."), "llvm-mca-19", "-mtriple=aarch64", "-mcpu="+core, "-iterations=1", "-all-views=false", "-summary-view")
	return must(strconv.ParseFloat(cycles.FindStringSubmatch(report)[1], 64)) / (stretches * length)
}
