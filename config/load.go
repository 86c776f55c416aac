package config

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/viper"
)

const (
	yamlName = "config.yaml"
	kappName = "app.conf"
)

// FileNames are those under which the config file is looked for in the home folder, in that order.
var FileNames = []string{yamlName, "config.yml", kappName}

// A Validator reports the mistakes in settings whose syntax belongs to another package.
type Validator func(c *Config, report func(key, format string, args ...any))

// Load reads the settings. An empty home or file is looked for in the usual
// places, and the environment overrides the file.
func Load(home, file string, validators ...Validator) (*Config, error) {
	config, err := Locate(home, file)
	if err != nil {
		return nil, err
	}
	variables := withInherited(variablesIn(os.Environ()), config.job)
	config.variables = slices.DeleteFunc(slices.Clone(variables), func(e variable) bool { return !e.isSetting() })

	var text []byte
	if config.File != "" {
		if text, err = readFile(config.File); err != nil {
			return nil, fmt.Errorf("config %s: %w", config.File, err)
		}
	}
	if filepath.Base(config.File) == kappName && len(bytes.TrimSpace(text)) == 0 {
		// KAPP's file is never empty, and the defaults would judge another index.
		return nil, fmt.Errorf("config %s: the file is empty", config.File)
	}
	settings, err := readSettings(text)
	if err != nil {
		return nil, fmt.Errorf("config %s: %w", config.File, err)
	}
	var errs validationErrors
	replaceSections(settings, variables, &errs)
	v := viper.New()
	if err := v.MergeConfigMap(keepNames("", settings).(tree)); err != nil {
		return nil, err
	}
	config.Warnings = bindVariables(v, variables, &errs)
	if file == "" {
		config.warnOfHiddenFiles()
	}
	config.decode(v, text, &errs)
	config.Workflow.inherit(v.IsSet)
	config.validate(&errs)
	for _, validate := range validators {
		validate(config, errs.add)
	}
	if err := errs.err(); err != nil {
		return nil, &InvalidError{fmt.Errorf("bad settings in %s:%w", config.sources(), err), config.forAlerts(errs)}
	}
	return config, nil
}

// InvalidError is for settings that could be read, and have mistakes.
type InvalidError struct {
	error
	// ForAlerts is enough to tell the operator. It is nil if a mistake is in what that needs.
	ForAlerts *Config
}

// Locate returns the defaults, with the Home and the File that Load would use. It reads no settings.
func Locate(home, file string) (*Config, error) {
	// A job's command gets no VOLNO_* variable, but is told its worker's home folder and settings.
	home, err := findHome(cmp.Or(home, os.Getenv("VOLNO_HOME"), os.Getenv("JOB_HOME")), os.Getenv("HOME"))
	if err != nil {
		return nil, err
	}
	config := Default(home)
	if config.job, err = inheritedSettings(home, file); err != nil {
		return nil, err
	}
	config.File = cmp.Or(file, config.job.File)
	for _, name := range FileNames {
		config.File = cmp.Or(config.File, firstFile(config.Path(name)))
	}
	return config, nil
}

// warnOfHiddenFiles catches a config.yaml that was meant to add to KAPP's file, and takes its place.
func (c *Config) warnOfHiddenFiles() {
	found := slices.IndexFunc(FileNames, func(name string) bool { return c.Path(name) == c.File })
	for _, name := range FileNames[found+1:] {
		if found >= 0 && firstFile(c.Path(name)) != "" {
			c.Warnings = append(c.Warnings, c.Path(name)+" is not read, since "+FileNames[found]+" is beside it")
		}
	}
}

// NameInHome returns the name under which a copy of the config file would be read alike from a home folder.
func (c *Config) NameInHome() string {
	if name := filepath.Base(c.File); slices.Contains(FileNames, name) {
		return name
	}
	return yamlName
}

// FileToEdit returns the config file, or where one would be looked for.
func (c *Config) FileToEdit() string { return cmp.Or(c.File, c.Path(yamlName)) }

func (c *Config) sources() string {
	if c.File == "" {
		return "the environment"
	}
	return c.File + " or the environment"
}

func findHome(chosen, userHome string) (string, error) {
	switch {
	case chosen != "":
		return filepath.Abs(chosen)
	case userHome == "":
		return "", fmt.Errorf("no home folder: use --home or set VOLNO_HOME")
	case firstFile(filepath.Join(userHome, ".kapp", kappName)) != "":
		return filepath.Join(userHome, ".kapp"), nil
	default:
		return filepath.Join(userHome, ".volno"), nil
	}
}

// firstFile also picks a file that cannot be accessed, so that reading it
// fails instead of leaving the defaults in force.
func firstFile(paths ...string) string {
	for _, path := range paths {
		if _, err := os.Lstat(path); !os.IsNotExist(err) {
			return path
		}
	}
	return ""
}
