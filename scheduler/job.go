package scheduler

import (
	"time"

	"volno/internal/jsonio"
)

// Overlap says what happens to a new execution while another of its job is unfinished.
type Overlap string

const (
	OverlapQueue   Overlap = "queue"   // it waits its turn
	OverlapSkip    Overlap = "skip"    // it is cancelled
	OverlapReplace Overlap = "replace" // the others are cancelled, and it starts when they have stopped
	OverlapAllow   Overlap = "allow"   // it runs beside them
)

// Overlaps lists the rules, the default first.
func Overlaps() []Overlap { return []Overlap{OverlapQueue, OverlapSkip, OverlapReplace, OverlapAllow} }

// Misfire says what is done about scheduled times at which no scheduler ran.
type Misfire string

const (
	MisfireOnce Misfire = "once" // one run makes up for them all
	MisfireSkip Misfire = "skip"
)

// Misfires lists the rules, the default first.
func Misfires() []Misfire { return []Misfire{MisfireOnce, MisfireSkip} }

// Optional is text that JSON shows as null when it is empty.
type Optional string

func (o Optional) MarshalJSON() ([]byte, error) {
	if o == "" {
		return []byte("null"), nil
	}
	return jsonio.Marshal(string(o))
}

// Target says where a job runs: a built-in function if Builtin is set, a
// handler on an XXL-JOB executor if App is, and otherwise a shell command.
type Target struct {
	// Label limits a shell command to the workers that carry it.
	Label   Optional `json:"label"`
	Builtin Optional `json:"builtin"`
	App     Optional `json:"app"`
	Handler Optional `json:"handler"`
	Params  Optional `json:"params"`
	Route   Optional `json:"route"` // one of Routes
}

// Routes lists the ways of choosing among an app's executors, the default first.
func Routes() []string {
	return []string{"FIRST", "LAST", "ROUND", "RANDOM", "CONSISTENT_HASH", "LEAST_FREQUENTLY_USED",
		"LEAST_RECENTLY_USED", "FAILOVER", "BUSYOVER", "SHARDING_BROADCAST"}
}

// JobInput is what a user says about a job. Only Name and either Command or a
// Target are needed; a stored job has every default filled in.
type JobInput struct {
	Name string `json:"name"`
	// Command is a shell script. For other targets it is derived, and reads
	// "builtin:NAME" or "xxl:APP/HANDLER".
	Command        string  `json:"command"`
	CronExpression *string `json:"cronExpression"`
	MaxRetries     int     `json:"maxRetries"`
	TimeoutSeconds *int    `json:"timeoutSeconds"`
	// Repeat is a repeat rule and a time of day, such as "w 1,4 06:30". It counts
	// from StartDate (YYYY-MM-DD), by default the day the rule was set.
	Repeat    Optional `json:"repeat"`
	StartDate Optional `json:"startDate"`
	Timezone  string   `json:"timezone"`
	Overlap   Overlap  `json:"overlap"`
	Misfire   Misfire  `json:"misfire"`
	// OnSuccess lists the jobs to start after each success of this one.
	OnSuccess []int64 `json:"onSuccess"`
	Target
}

// Job is a stored job.
type Job struct {
	ID int64 `json:"id"`
	JobInput
	Enabled   bool       `json:"enabled"`
	NextRunAt *time.Time `json:"nextRunAt"`
	CreatedAt time.Time  `json:"createdAt"`
	UpdatedAt time.Time  `json:"updatedAt"`

	deleted bool
}

func (j *Job) isActive() bool { return j.Enabled && !j.deleted }
