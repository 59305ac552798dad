package gis

import (
	"cmp"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/ncruces/go-sqlite3"
	"github.com/twpayne/go-geom"
	"github.com/twpayne/go-geom/encoding/wkb"
	"github.com/twpayne/go-geom/encoding/wkbcommon"
)

// Layer is a table of features.
type Layer struct {
	Name string
	// Columns names the attributes.
	Columns []string
	System  System
	// Sample is the first shape that is not empty, or nil.
	Sample geom.T

	database    *sqlite3.Conn
	shapeColumn string
}

func init() {
	// Without a limit, a damaged count would ask for any amount of memory.
	const mostVertices = 1 << 24
	wkbcommon.MaxGeometryElements = [4]int{0, mostVertices, mostVertices, mostVertices}
}

// WithLayers gives use the layers in a file for which [HoldsFeatures] is true. They can be read until it returns.
func WithLayers(data []byte, path string, use func([]*Layer) error) error {
	return inScratch(func(folder string) error {
		staged := filepath.Join(folder, "features.gpkg")
		if err := stage(data, path, staged); err != nil {
			return err
		}
		database, err := sqlite3.OpenFlags(staged, sqlite3.OPEN_READWRITE)
		if err != nil {
			return err
		}
		defer database.Close() //nolint:errcheck // it is only read
		layers, err := listLayers(database)
		if err != nil {
			return fmt.Errorf("it is a database, but not a whole GeoPackage: %w", err)
		}
		return use(layers)
	})
}

// inScratch lends an empty folder, by its absolute path.
func inScratch(use func(folder string) error) error {
	folder, err := newScratch()
	if err != nil {
		return err
	}
	return cmp.Or(use(folder), os.RemoveAll(folder))
}

func newScratch() (folder string, err error) {
	parent, err := filepath.Abs(os.TempDir())
	if err != nil {
		return "", err
	}
	return os.MkdirTemp(parent, "weald-")
}

var errEnough = errors.New("no more rows are wanted")

// eachRow visits the results of a query, until there is an error or visit returns errEnough.
func eachRow(database *sqlite3.Conn, query string, visit func(row *sqlite3.Stmt) error) error {
	rows, _, err := database.Prepare(query)
	if err != nil {
		return err
	}
	for err == nil && rows.Step() {
		err = visit(rows)
	}
	if errors.Is(err, errEnough) {
		err = nil
	}
	return cmp.Or(err, rows.Err(), rows.Close())
}

func listLayers(database *sqlite3.Conn) (layers []*Layer, err error) {
	const query = `SELECT table_name, column_name, definition FROM gpkg_contents
		LEFT JOIN gpkg_geometry_columns AS shapes USING (table_name)
		LEFT JOIN gpkg_spatial_ref_sys AS systems ON systems.srs_id = shapes.srs_id
		WHERE data_type IN ('features', 'attributes') AND table_name != 'layer_styles' ORDER BY gpkg_contents.rowid`
	err = eachRow(database, query, func(row *sqlite3.Stmt) error {
		layer := &Layer{Name: row.ColumnText(0), shapeColumn: row.ColumnText(1), System: SystemOf(row.ColumnText(2)), database: database}
		layers = append(layers, layer)
		return layer.describe()
	})
	return layers, err
}

func (l *Layer) describe() error {
	err := eachRow(l.database, "SELECT name FROM pragma_table_info("+sqlite3.Quote(l.Name)+")", func(row *sqlite3.Stmt) error {
		if name := row.ColumnText(0); !strings.EqualFold(name, l.shapeColumn) && name != madeKey {
			l.Columns = append(l.Columns, name)
		}
		return nil
	})
	if err != nil || l.shapeColumn == "" {
		return err
	}
	err = l.Each(func(_ []string, shape geom.T) error {
		if l.Sample = shape; shape != nil {
			return errEnough
		}
		return nil
	})
	if errors.Is(err, errCurved) { // which matters only if this is the layer to read
		l.Sample, err = geom.NewMultiPolygon(geom.XY), nil
	}
	return err
}

// Each visits the features in order. A shape that is missing or empty is nil. The visitor must not keep the slice.
func (l *Layer) Each(visit func(attributes []string, shape geom.T) error) error {
	columns := []string{"NULL"}
	if l.shapeColumn != "" {
		columns[0] = sqlite3.QuoteIdentifier(l.shapeColumn)
	}
	for _, name := range l.Columns {
		columns = append(columns, sqlite3.QuoteIdentifier(name))
	}
	query := "SELECT " + strings.Join(columns, ", ") + " FROM " + sqlite3.QuoteIdentifier(l.Name) + " NOT INDEXED"
	attributes, count := make([]string, len(l.Columns)), 0
	return eachRow(l.database, query, func(row *sqlite3.Stmt) error {
		count++
		shape, err := decodeShape(row.ColumnRawBlob(0))
		if err != nil {
			return fmt.Errorf("feature %d: %w", count, err)
		}
		for i := range attributes {
			attributes[i] = spell(row, i+1)
		}
		return visit(attributes, shape)
	})
}

func spell(row *sqlite3.Stmt, column int) string {
	switch row.ColumnType(column) {
	case sqlite3.FLOAT:
		return strconv.FormatFloat(row.ColumnFloat(column), 'f', -1, 64)
	case sqlite3.BLOB:
		return hex.EncodeToString(row.ColumnRawBlob(column))
	}
	return row.ColumnText(column)
}

var errCurved = errors.New("its shape has curves: `ogr2ogr -nlt CONVERT_TO_LINEAR` makes them straight lines")

// decodeShape reads well-known binary after a GeoPackage's header, which has 8 bytes and then an envelope of a size that its flags give.
func decodeShape(blob []byte) (geom.T, error) {
	if len(blob) == 0 {
		return nil, nil
	}
	envelopes := [8]int{0, 32, 48, 48, 64}
	if len(blob) < 8 || string(blob[:2]) != "GP" || len(blob) < 8+envelopes[blob[3]>>1&7] {
		return nil, errors.New("its shape is damaged")
	}
	shape, err := wkb.Unmarshal(blob[8+envelopes[blob[3]>>1&7]:], wkbcommon.WKBOptionEmptyPointHandling(wkbcommon.EmptyPointHandlingNaN))
	if _, curved := errors.AsType[wkbcommon.ErrUnsupportedType](err); curved {
		return nil, errCurved
	}
	if err != nil {
		return nil, fmt.Errorf("its shape is damaged: %w", err)
	}
	if shape.Empty() {
		return nil, nil
	}
	return shape, nil
}

// PointOf returns the position of a point, or of a set of points that has just one.
func PointOf(shape geom.T) (x, y float64, ok bool) {
	switch shape.(type) {
	case *geom.Point, *geom.MultiPoint:
		coordinates := shape.FlatCoords()
		return coordinates[0], coordinates[1], len(coordinates) == shape.Stride()
	}
	return 0, 0, false
}
