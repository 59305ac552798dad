.PHONY: build library test generate lint dist peers peers-lsystem peers-light peers-papers peers-fields whole-run gpu-kit shader-stats

build:
	go build -o bin/ ./cmd/weald

library:
	libweald/build bin/libweald.so

# Some tests build programs, and would otherwise compile the libraries again beside go test. make lint vets.
test:
	go build ./...
	go test -vet=off ./...

# Needs glslangValidator. The edition comes first, since all the rest is stamped with it.
generate:
	go generate ./kernels/contract
	go generate ./...

# Needs golangci-lint, and TypeScript for the types of the viewer's page.
lint:
	go vet ./...
	golangci-lint run
	tsc --checkJs --noEmit -p internal/viewer/page

# Archives and their checksums, in dist/. See docs/install.md.
dist:
	.ci/dist $(TARGETS)

# The peers need g++, libnanoflann-dev and libembree-dev. Where there is nvcc, CUDA joins them.
PEER_FLAGS = -std=c++17 -O3 -ffast-math -fopenmp
NATIVE = -march=native -mprefer-vector-width=512
EMBREE = $(if $(wildcard /usr/include/embree4),-lembree4,-lembree3)
CELLS = bench/peers/celllist.h bench/peers/workload.h
PEERS = celllist celllist-avx2 nanoflann embree $(if $(shell command -v nvcc),celllist-cuda)

peers: $(PEERS:%=bin/peers/%)
	go run ./bench/peers/compare $(COMPARE)

peers-lsystem: bin/peers/embree-forest
	go run ./bench/peers/forest $(COMPARE)

peers-light: bin/peers/embree-leafy
	go run ./bench/peers/light

peers-papers: bin/peers/papers bin/peers/papers-avx2
	go tool wealdgen -cpu-only bench/peers/_papers
	go run ./bench/peers/_papers $(COMPARE)

peers-fields:
	go tool wealdgen -cpu-only bench/peers/_fields
	go run ./bench/peers/_fields $(COMPARE)

# Times a whole run outside its steps, against the weald command of another build, which EARLIER names.
WHOLE_RUN = --set plants=1e7 --steps 20 --backend cpu
whole-run: build
	go run ./bench/peers/whole $(COMPARE) $(EARLIER) bin/weald $(WHOLE_RUN)

# NEON against portable Go, without an arm64 machine. Needs qemu-user and llvm-19.
.PHONY: neon-estimate
neon-estimate:
	CGO_ENABLED=0 GOARCH=arm64 go build -o bin/neon-arm64 ./bench/peers/neon
	go run ./bench/peers/neon bin/neon-arm64

bin/peers:
	mkdir -p $@
bin/peers/celllist: bench/peers/celllist.cpp $(CELLS) | bin/peers
	$(CXX) $(PEER_FLAGS) $(NATIVE) $< -o $@
bin/peers/celllist-avx2: bench/peers/celllist.cpp $(CELLS) | bin/peers
	$(CXX) $(PEER_FLAGS) -march=haswell $< -o $@
bin/peers/papers: bench/peers/papers.cpp $(CELLS) | bin/peers
	$(CXX) $(PEER_FLAGS) $(NATIVE) $< -o $@
bin/peers/papers-avx2: bench/peers/papers.cpp $(CELLS) | bin/peers
	$(CXX) $(PEER_FLAGS) -march=haswell $< -o $@
bin/peers/nanoflann: bench/peers/kdtree.cpp bench/peers/workload.h | bin/peers
	$(CXX) $(PEER_FLAGS) $(NATIVE) $< -o $@
bin/peers/embree: bench/peers/sunlight.cpp bench/peers/embree.h bench/peers/workload.h | bin/peers
	$(CXX) $(PEER_FLAGS) $(NATIVE) $< -o $@ $(EMBREE)
bin/peers/embree-leafy: bench/peers/leafy.cpp bench/peers/workload.h | bin/peers
	$(CXX) $(PEER_FLAGS) $(NATIVE) $< -o $@ $(EMBREE)
bin/peers/embree-forest: bench/peers/forest.cpp bench/peers/embree.h | bin/peers
	$(CXX) $(PEER_FLAGS) $(NATIVE) $< -o $@ $(EMBREE)
bin/peers/celllist-cuda: bench/peers/celllist.cu bench/peers/workload.h | bin/peers
	nvcc -std=c++17 -O3 --use_fast_math -arch=native $< -o $@

# Instructions and registers for AMD, NVIDIA and Apple, without a card. Needs libvulkan-dev. See docs/gpu.md.
MESA = bin/mesa
shader-stats: | $(MESA)
	go run ./gpu/internal/shaderstats $(MESA) $(SHADERS)
$(MESA):
	.ci/unpack $@ mesa-vulkan-drivers mesa-drm-shim

# A folder to carry to a machine with a GPU, where check-gpu.sh runs every check.
KIT = bin/gpu-kit
gpu-kit:
	mkdir -p $(KIT)/bench/peers
	go build -ldflags='-s -w' -o $(KIT)/ ./cmd/weald ./bench/peers/compare
	go test -c -ldflags='-s -w' -o $(KIT)/ ./gpu ./gpu/internal/pitfalls ./engine ./engine/topology ./internal/run \
		./models/woodland ./models/lsystem ./models/stand ./models/zoi
	go test ./internal/compiler/randomrules -count=1 -seed 4 -rules 24 -carry $(abspath $(KIT))/randomrules.test
	cp Makefile bench/check-gpu.sh $(KIT)/
	cp bench/peers/celllist.* bench/peers/workload.h $(KIT)/bench/peers/
