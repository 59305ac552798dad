package fit

import (
	"context"
	"math"

	"github.com/weald-sim/weald/internal/census"
	"github.com/weald-sim/weald/models/woodland"
)

// forecast runs a woodland through each interval, knowing only its first census.
func (f *fitting) forecast(ctx context.Context, config woodland.Config) (forecasts []*census.Forecast, err error) {
	for _, p := range f.plots {
		forecast, err := f.forecastOn(ctx, config, p)
		if err != nil {
			return nil, err
		}
		forecasts = append(forecasts, forecast)
	}
	return forecasts, nil
}

// forecastOn gives a stem that dies in the run the growth that it had until then, so that the luck of the run drops none from a score.
func (f *fitting) forecastOn(ctx context.Context, config woodland.Config, p plot) (*census.Forecast, error) {
	stems := f.stems[p.first:p.end]
	mapped, _ := f.stemsAtStart(p)
	w, err := f.start(ctx, config, p, mapped)
	if err != nil {
		return nil, err
	}
	defer w.Close()
	forecast, traits := census.NewForecast(p.From, max(math.Round(p.Years), 1)), w.Traits()
	for year := 0.; ; year++ {
		plants, err := w.Plants.Rows()
		if err != nil {
			return nil, err
		}
		isLast := year == forecast.Years
		for j := range plants {
			plant := &plants[j]
			i, isMapped := stemIndex(plant, len(stems))
			if isLast {
				x, y := w.World.XY(plant.Pos)
				forecast.Standing = append(forecast.Standing, census.Plant{X: x, Y: y, DBH: float64(plant.DBH), Species: int(plant.Species), IsRecruit: !isMapped})
			}
			if !isMapped {
				continue
			}
			row := stems[i].became.Row
			if forecast.Died[row] = !isLast; year == 0 {
				forecast.Growth[row] = float64(traits[plant.Species].Increment(*plant))
			} else {
				forecast.Growth[row] = (float64(plant.DBH) - stems[i].DBH) / year
			}
		}
		if isLast {
			return forecast, nil
		}
		if err := w.Step(ctx); err != nil {
			return nil, err
		}
	}
}

func (f *fitting) score(ctx context.Context) error {
	forecasts, err := f.forecast(ctx, f.config)
	if err == nil {
		f.Run = census.Compare(f.Intervals, forecasts, f.scope)
	}
	return err
}
