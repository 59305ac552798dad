package vector

import "github.com/weald-sim/weald/kernels/contract"

func init() {
	routines[contract.AVX2].sift, routines[contract.AVX2].compress = sift_avx2, compress_avx2
	routines[contract.AVX512].sift, routines[contract.AVX512].compress = sift_avx512, compress_avx512
}

func sift_avx2(sieve *contract.Sieve, runs *contract.Run, count int, kept *uint32) int
func sift_avx512(sieve *contract.Sieve, runs *contract.Run, count int, kept *uint32) int
func compress_avx2(to, from, marks *uint32, count int) int
func compress_avx512(to, from, marks *uint32, count int) int
