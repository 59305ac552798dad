package gpu

import "github.com/weald-sim/weald/kernels/contract"

// Largest implements contract.Borders.
func (b *Backend) Largest(*contract.Buffer) float32 { panic("unwritten") }

// Beyond implements contract.Borders.
func (b *Backend) Beyond(contract.Band, *contract.Buffer, *contract.Buffer) []uint32 {
	panic("unwritten")
}

// Pick implements contract.Borders.
func (b *Backend) Pick([]*contract.Buffer, []uint32, []uint32) { panic("unwritten") }

// Put implements contract.Borders.
func (b *Backend) Put([]*contract.Buffer, []uint32, []uint32) { panic("unwritten") }

// Drop implements contract.Borders.
func (b *Backend) Drop([]*contract.Buffer, []uint32) { panic("unwritten") }
