package cli

import (
	"encoding/csv"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

func TestSensorsGetTheLightAtTheirHeights(t *testing.T) {
	// The crown is a sphere from 16 m to 20 m. Straight down its middle, each metre has an optical depth of 0.25.
	inKeptMaps(t, map[string]string{
		"tree.csv":   "plot,x,y,height,crown_radius\n1,10,10,20,2\n2,10,10,30,2\n",
		"feet.csv":   "x_ft,y_ft,height_ft,crown_radius_ft\n32.8084,32.8084,65.6168,6.56168\n",
		"plain.csv":  "id,x,y,h_m\na,10,10,2\nb,10,10,18\nc,13,10,2\nd,10,10,NA\n",
		"german.csv": "x;y;Sensorhöhe (cm)\n10,0;10,0;1800,5\n",
		"plots.csv":  "plot,x,y,z\n2,0,0,0\n1,10,10,18\n",
		"bare.csv":   "x,y\n10,10\n",
		"same.csv":   "x,y,height\n32.8084,32.8084,59.0551\n",
		"polar.csv":  "azimuth,distance,mast\n45,14.142,18\n",
		"two.csv":    "x,y,height_low,height_high\n10,10,1,18\n",
		"none.csv":   "id,pacl\n1,0.1\n",
	})
	const tree = "light tree.csv --where plot=1 --elevation 90 --sensors "
	for line, want := range map[string]string{
		tree + "plain.csv":                                 "0.3679,0.6065,1,",
		tree + "plain.csv --ground ground.asc":             "0.3679,0.6065,1,",
		tree + "plain.csv --leaf-density 1":                "0.1353,0.3679,1,",
		tree + "plain.csv --transparency 0.2":              "0.2,0.2,1,",
		tree + "german.csv":                                "0.6073",
		tree + "plots.csv":                                 "0.6065",
		tree + "bare.csv":                                  "0.3679",
		tree + "bare.csv --sensor-height 18":               "0.6065",
		tree + "polar.csv --sensor-height mast":            "0.6065",
		"light feet.csv --elevation 90 --sensors same.csv": "0.6065",
	} {
		wantFigure(t, line, "light", want)
	}
	for file, cause := range map[string]string{"two.csv": "--sensor-height", "none.csv": "one column called x", "lost.csv": "lost.csv"} {
		if _, stderr, status := typed(t, tree+file); status == 0 || !strings.Contains(stderr, cause) {
			t.Errorf("%s: status %d and %q", file, status, stderr)
		}
	}
}

func TestLightTakesShapesAndLeaves(t *testing.T) {
	// So few leaves shade each other hardly at all, and stop half their area.
	inKeptMaps(t, map[string]string{"thin.csv": "x,y,h,hcb,crown_radius,crown_type,crown_lad\n0,0,9,3,1,8E,1e-4\n9,0,9,3,1,P,2e-4\n18,0,9,3,1,,\n"})
	wantFigure(t, "light thin.csv --elevation 90 --shape cone --leaf-density 1e-4 --spacing 0.1", "light_m2", fmt.Sprint(2e-4*math.Pi, ",", 3e-4*math.Pi, ",", 1e-4*math.Pi))
}

func TestAStrayStemDoesNotMoveTheEdge(t *testing.T) {
	stems := "x,y,dbh_cm\n9999,9999,20\n"
	for i := range 16 {
		stems += fmt.Sprintf("%d,%d,20\n", i%4*5, i/4*5)
	}
	inKeptMaps(t, map[string]string{"stray.csv": stems})
	if _, stderr, status := typed(t, "light stray.csv --elevation 40"); status == 0 || !strings.Contains(stderr, "line 2") {
		t.Errorf("status %d and %q", status, stderr)
	}
}

// The measurements are not ours to ship, so this runs only where they lie beside the checkout.
func TestLightPredictsRealSensors(t *testing.T) {
	plot, _ := filepath.Abs("../../shared/forests/cloture")
	if _, err := os.Stat(plot); err != nil {
		t.Skip(err)
	}
	t.Chdir(plot)
	stdout, stderr, _ := typed(t, "light trees.csv --outline outline.csv --latitude 50 --sensors sensors.csv")
	rows, err := csv.NewReader(strings.NewReader(stdout)).ReadAll()
	if err != nil || len(rows) != 17 || rows[0][4] != "pacl" || rows[0][7] != "light" {
		t.Fatal(stdout, stderr)
	}
	var bias, squares float64
	for _, row := range rows[1:] {
		measured, _ := strconv.ParseFloat(row[4], 64)
		light, _ := strconv.ParseFloat(row[7], 64)
		bias, squares = bias+(light-measured)/16, squares+(light-measured)*(light-measured)/16
	}
	if math.Abs(bias) > 0.03 || math.Sqrt(squares) > 0.085 {
		t.Errorf("the bias is %.3f, and the RMSE %.3f", bias, math.Sqrt(squares))
	}
}
