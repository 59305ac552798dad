// Package gis reads the files of geographic information systems. It reads a GeoPackage by itself, and leaves other formats to GDAL's programs.
package gis

import (
	"bytes"
	"errors"
	"fmt"
	"os/exec"
)

// need says how to get one of GDAL's programs, if it is missing.
func need(program, purpose string) error {
	if _, err := exec.LookPath(program); err != nil {
		return fmt.Errorf("%s needs GDAL's program %s, which is not on the PATH: get it with \"apt install gdal-bin\", \"brew install gdal\" or \"conda install -c conda-forge gdal\"; "+
			"on Windows, run weald in the OSGeo4W Shell that comes with QGIS", purpose, program)
	}
	return nil
}

// run returns what one of GDAL's programs prints. No shell sees the arguments, and paths among them must be absolute, so that none is taken for an option.
func run(program string, arguments ...string) ([]byte, error) {
	command := exec.Command(program, arguments...)
	command.SysProcAttr = detached()
	output, err := command.Output()
	if failure, ok := errors.AsType[*exec.ExitError](err); ok {
		complaint := failure.Stderr[max(0, bytes.Index(failure.Stderr, []byte("ERROR"))):]
		complaint, _, _ = bytes.Cut(bytes.TrimSpace(complaint), []byte("\n"))
		return nil, fmt.Errorf("GDAL's %s failed (%w): %.500s", program, failure, bytes.TrimSpace(complaint))
	}
	return output, err
}
