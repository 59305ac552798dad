package main

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// loopCounts divides the instructions of a search on RDNA2 by how often they run. It counts both sides of
// every branch, but leaves out the long ways to quotients and roots, which only extreme numbers take.
type loopCounts struct{ visit, sift, chunk, strip, once int }

// block is a basic block. Their numbers follow the source's order, so a loop is a range of them.
type block struct {
	number int
	code   []string
}

func (b block) has(instruction string) bool {
	return slices.ContainsFunc(b.code, func(line string) bool { return strings.HasPrefix(line, instruction) })
}

func (b block) isLongWay() bool {
	return b.has("v_mul_lo_u32") && (b.has("v_rcp_f32") || b.has("v_rsq_f32")) && b.has("v_subrev_co_ci_u32")
}

var (
	label       = regexp.MustCompile(`^BB(\d+):`)
	branch      = regexp.MustCompile(`^s_c?branch\S* BB(\d+)`)
	instruction = regexp.MustCompile(`^(s|v|ds|global|buffer|scratch)_`)
)

// readBlocks also returns the last block of the loop that starts at each.
func readBlocks(assembly string) (blocks []block, loopEnds map[int]int) {
	loopEnds = map[int]int{}
	goesTo := func(digits string) int {
		to, _ := strconv.Atoi(digits)
		if len(blocks) > 0 && to <= blocks[len(blocks)-1].number {
			loopEnds[to] = max(loopEnds[to], blocks[len(blocks)-1].number)
		}
		return to
	}
	fallsThrough := false
	for line := range strings.Lines(assembly) {
		line = strings.TrimSpace(line)
		if match := label.FindStringSubmatch(line); match != nil {
			number, _ := strconv.Atoi(match[1])
			if fallsThrough {
				goesTo(match[1])
			}
			blocks, fallsThrough = append(blocks, block{number: number}), true
		} else if len(blocks) > 0 && instruction.MatchString(line) && !strings.HasPrefix(line, "s_nop") {
			blocks[len(blocks)-1].code = append(blocks[len(blocks)-1].code, line)
			if match := branch.FindStringSubmatch(line); match != nil {
				goesTo(match[1])
			}
			fallsThrough = !strings.HasPrefix(line, "s_branch")
		}
	}
	return blocks, loopEnds
}

func countLoops(assembly string) (counts loopCounts) {
	blocks, loopEnds := readBlocks(assembly)
	// Each block belongs to the innermost loop around it, or to none.
	loops := map[int]block{}
	for _, b := range slices.DeleteFunc(blocks, block.isLongWay) {
		innermost := -1
		for first, last := range loopEnds {
			if first <= b.number && b.number <= last {
				innermost = max(innermost, first)
			}
		}
		loops[innermost] = block{innermost, append(loops[innermost].code, b.code...)}
	}
	for first, loop := range loops {
		switch length := len(loop.code); {
		case first < 0:
			counts.once += length
		case loop.has("v_sqrt_f32"):
			counts.strip += length
		case loop.has("global_load_dwordx4") && !loop.has("v_ffbl"):
			counts.sift += length
		case loop.has("ds_write_b64"):
			counts.chunk += length
		case loop.has("global_load") && loop.has("v_cvt_f32_i32"):
			counts.visit = max(counts.visit, length)
		default:
			counts.once += length
		}
	}
	return counts
}
