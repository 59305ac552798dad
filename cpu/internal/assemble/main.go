// Assemble writes the assembly of package vector.
package main

import (
	"log"
	"os"

	"github.com/weald-sim/weald/cpu/emit"
	"github.com/weald-sim/weald/kernels/contract"
)

func main() {
	for _, isa := range []contract.ISA{contract.AVX2, contract.AVX512} {
		source, err := emit.Helpers(isa)
		if err == nil {
			err = os.WriteFile(isa.String()+"_gen_amd64.s", source, 0o666)
		}
		if err != nil {
			log.Fatal(err)
		}
	}
}
