package emit

import "github.com/weald-sim/weald/kernels/ir"

func Shader(k *ir.Kernel) string       { return "" }
func Compile(s []byte) ([]byte, error) { return nil, nil }
