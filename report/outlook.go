package report

import (
	"bufio"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// An outlook file holds its header as one line of JSON, then the slots of the
// forecast and of the queue in order, then the pids that the slots point at.
const (
	outlookName    = "outlook"
	outlookVersion = 1
)

type outlookHeader struct {
	Version  int         `json:"version"`
	Forecast Forecast    `json:"forecast"`
	Queue    QueueCounts `json:"queue"`
}

// slot packs a title's group, its year of issue and the offset of its pid, so that slots sort as numbers.
type slot uint64

const (
	slotBytes  = 8
	offsetBits = 40
	groupShift = 56
)

func newSlot(group Group, issued int, offset int64) slot {
	if issued <= 0 || issued > lastYear {
		issued = lastYear
	}
	return slot(group)<<groupShift | slot(issued)<<offsetBits | slot(offset)
}

func (s slot) group() Group  { return Group(s >> groupShift) }
func (s slot) offset() int64 { return int64(s & (1<<offsetBits - 1)) }

// QueueCounts says how many titles wait for a curator, in each group.
type QueueCounts struct {
	Confirm  int `json:"confirm"`
	Review   int `json:"review"`
	Research int `json:"research"`
}

// Total is the length of the queue.
func (c QueueCounts) Total() int { return c.Confirm + c.Review + c.Research }

// ErrNoOutlook means that no full update has finished yet.
var ErrNoOutlook = errors.New("no full update has finished yet")

// Outlook is what the last full update saw: next 1 January's forecast and the
// curators' queue. It is safe for concurrent use, and unmoved by a later update.
type Outlook struct {
	Forecast Forecast
	Queue    QueueCounts

	file    *os.File
	slotsAt int64
}

// OpenOutlook opens the outlook in a home folder. It is cheap enough to do for each page.
func OpenOutlook(home string) (*Outlook, error) {
	file, err := os.Open(filepath.Join(home, outlookName))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, ErrNoOutlook
	} else if err != nil {
		return nil, err
	}
	var header outlookHeader
	line, err := bufio.NewReader(file).ReadBytes('\n')
	if err == nil {
		err = json.Unmarshal(line, &header)
	}
	if header.Version > outlookVersion {
		err = fmt.Errorf("a newer Volno wrote it (format %d, and this one reads %d): upgrade, or run a full update", header.Version, outlookVersion)
	} else if err != nil || header.Version < 1 {
		err = errors.New("it is damaged: run a full update to write it again")
	}
	if err != nil {
		file.Close()
		return nil, fmt.Errorf("read %s: %w", file.Name(), err)
	}
	return &Outlook{Forecast: header.Forecast, Queue: header.Queue, file: file, slotsAt: int64(len(line))}, nil
}

// Close releases the file.
func (o *Outlook) Close() error { return o.file.Close() }

// Listed is the length of the forecast's list.
func (o *Outlook) Listed() int { return o.Forecast.Total.Open + o.Forecast.Total.Review }

// ForecastPage returns up to limit titles of the forecast, after skipping some.
func (o *Outlook) ForecastPage(skip, limit int) ([]Item, error) {
	return o.page(0, o.Listed(), skip, limit)
}

// QueuePage returns up to limit titles of the queue, after skipping some. Those
// that only need confirming come first, and within a group the oldest.
func (o *Outlook) QueuePage(skip, limit int) ([]Item, error) {
	return o.page(o.Listed(), o.Queue.Total(), skip, limit)
}

func (o *Outlook) page(first, length, skip, limit int) ([]Item, error) {
	skip = min(max(skip, 0), length)
	slots := make([]slot, max(min(limit, length-skip), 0))
	at := func(position int) int64 { return o.slotsAt + int64(position)*slotBytes }
	if err := binary.Read(io.NewSectionReader(o.file, at(first+skip), int64(len(slots))*slotBytes), binary.BigEndian, slots); err != nil {
		return nil, fmt.Errorf("read %s: %w", o.file.Name(), err)
	}
	pidsAt := at(o.Listed() + o.Queue.Total())
	items := make([]Item, len(slots))
	reader := bufio.NewReaderSize(nil, 128)
	for i, s := range slots {
		reader.Reset(io.NewSectionReader(o.file, pidsAt+s.offset(), 1<<offsetBits))
		line, err := reader.ReadBytes('\n')
		if err == nil {
			err = json.Unmarshal(line, &items[i].PID)
		}
		if err != nil {
			return nil, fmt.Errorf("read %s: %w", o.file.Name(), err)
		}
		items[i].Group = s.group()
	}
	return items, nil
}
