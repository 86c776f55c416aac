package console

import (
	"math"

	"volno/report"
)

const chartYears = 20

// column is one year of the chart of openings.
type column struct {
	Year, Count int
	Percent     float64
}

// chartOf has a column for every year, also one in which nothing opens. It is nil if all are so.
func chartOf(forecast report.Forecast) []column {
	columns := make([]column, chartYears)
	largest := 0
	for _, year := range append([]report.YearCounts{{Year: forecast.Year, Counts: forecast.Total}}, forecast.Coming...) {
		if i := year.Year - forecast.Year; i >= 0 && i < chartYears {
			columns[i].Count, largest = year.Open, max(largest, year.Open)
		}
	}
	if largest == 0 {
		return nil
	}
	for i := range columns {
		columns[i].Year, columns[i].Percent = forecast.Year+i, percent(columns[i].Count, largest)
	}
	return columns
}

// percent rounds up, so that a bar of one title can be seen.
func percent(count, whole int) float64 { return math.Ceil(100 * float64(count) / float64(whole)) }

// Rest is the room above the bar.
func (c column) Rest() float64 { return 100 - c.Percent }
