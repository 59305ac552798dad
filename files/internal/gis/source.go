package gis

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// The first bytes of a GeoPackage and of a shapefile's .shp.
const sqliteMagic, shapefileMagic = "SQLite format 3\x00", "\x00\x00\x27\x0a"

// madeKey and madeShape name the columns that a conversion adds, so that they take no attribute's name.
const madeKey, madeShape = "weald_feature", "weald_shape"

// HoldsFeatures reports whether a file's contents are a GeoPackage, a shapefile or GeoJSON.
func HoldsFeatures(data []byte) bool {
	return bytes.HasPrefix(data, []byte(sqliteMagic)) || bytes.HasPrefix(data, []byte(shapefileMagic)) || isGeoJSON(data)
}

func isGeoJSON(data []byte) bool {
	return bytes.HasPrefix(bytes.TrimLeft(data, "\ufeff \t\r\n"), []byte("{")) && bytes.Contains(data, []byte(`"coordinates"`))
}

// stage writes a file's features as a GeoPackage of our own, so that nothing is locked or left beside the user's.
// The path is empty for contents that came through a pipe or out of an archive.
func stage(data []byte, path, staged string) error {
	switch {
	case bytes.HasPrefix(data, []byte(shapefileMagic)):
		if err := checkShapefile(path); err != nil {
			return err
		}
		return convert("a shapefile", path, staged)
	case isGeoJSON(data):
		if err := os.WriteFile(staged+".geojson", data, 0o600); err != nil {
			return err
		}
		return convert("GeoJSON", staged+".geojson", staged)
	}
	// While QGIS has the file open, the edits that it has saved are in this log.
	if log, err := os.ReadFile(path + "-wal"); path != "" && err == nil {
		if err := os.WriteFile(staged+"-wal", log, 0o600); err != nil {
			return err
		}
	}
	return os.WriteFile(staged, data, 0o600)
}

func checkShapefile(path string) error {
	if path == "" || !strings.EqualFold(filepath.Ext(path), ".shp") {
		return errors.New("this is one of a shapefile's several files: name its .shp, unpacked and beside the others")
	}
	for _, extension := range []string{".shx", ".dbf"} {
		stem := strings.TrimSuffix(path, filepath.Ext(path))
		_, lower := os.Stat(stem + extension)
		_, upper := os.Stat(stem + strings.ToUpper(extension))
		if lower != nil && upper != nil {
			return fmt.Errorf("a shapefile is several files, and this one's %s is not beside it", extension)
		}
	}
	return nil
}

func convert(format, path, staged string) error {
	if err := need("ogr2ogr", "reading "+format); err != nil {
		return fmt.Errorf("%w. A GeoPackage needs nothing", err)
	}
	path, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	_, err = run("ogr2ogr", "-f", "GPKG", "-nln", "features", "-nlt", "GEOMETRY", "-unsetFid",
		"-lco", "FID="+madeKey, "-lco", "GEOMETRY_NAME="+madeShape, "-lco", "SPATIAL_INDEX=NO", staged, path)
	return err
}
