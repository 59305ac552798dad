//go:build cgo && (linux || windows || (darwin && moltenvk)) && (amd64 || arm64)

package vk

import (
	"errors"
	"sync"
	"unsafe"

	"github.com/vulkan-go/vulkan"
)

// complaints gathers what the validation layer says, when WEALD_VALIDATE is set.
// They never go away, so that one about freeing fails whatever runs next.
var complaints struct {
	sync.Mutex
	err error
}

func listen(instance vulkan.Instance) error {
	info := &vulkan.DebugReportCallbackCreateInfo{
		SType: vulkan.StructureTypeDebugReportCallbackCreateInfo,
		Flags: vulkan.DebugReportFlags(vulkan.DebugReportErrorBit | vulkan.DebugReportWarningBit | vulkan.DebugReportPerformanceWarningBit),
		PfnCallback: func(_ vulkan.DebugReportFlags, _ vulkan.DebugReportObjectType, _ uint64, _ uint, _ int32, layer, message string, _ unsafe.Pointer) vulkan.Bool32 {
			complaints.Lock()
			defer complaints.Unlock()
			if complaints.err == nil && layer != "Loader Message" {
				complaints.err = errors.New("the validation layer says: " + message)
			}
			return vulkan.False
		},
	}
	defer info.Free()
	var callback vulkan.DebugReportCallback
	return check(vulkan.CreateDebugReportCallback(instance, info, nil, &callback), "listening to the validation layer")
}

func complaint() error {
	complaints.Lock()
	defer complaints.Unlock()
	return complaints.err
}
