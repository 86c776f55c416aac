package config

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestAdminSecretMayComeFromTheEnvironment(t *testing.T) {
	home := t.TempDir()
	text := "instances: [{acronym: a, url: 'http://u:p@a/search/api/client/v7.0/',\n" +
		"  admin: {tokenUrl: http://k/token, clientId: volno}}]"
	if err := os.WriteFile(filepath.Join(home, yamlName), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("VOLNO_INSTANCES_0_ADMIN_CLIENTSECRET", "007")
	c, err := Load(home, "")
	if err != nil {
		t.Fatal(err)
	}
	want := Admin{TokenURL: "http://k/token", ClientID: "volno", ClientSecret: "007", ProcessTimeout: 2 * time.Hour}
	if got := c.Instances[0]; got.Admin != want || got.AdminURL() != "http://a/search/api/admin/v7.0" {
		t.Errorf("got %+v at %s", got.Admin, got.AdminURL())
	}
}

func TestTheLibraryExampleLoadsInItsFilesFormat(t *testing.T) {
	for name, frame := range map[string]string{yamlName: "timezone: UTC\n%s", "app.conf": "{%s}"} {
		empty, err := load(t, name, fmt.Sprintf(frame, ""), "")
		if err != nil {
			t.Fatal(err)
		}
		if c, err := load(t, name, fmt.Sprintf(frame, empty.LibraryExample()), ""); err != nil ||
			len(c.Instances) != 1 {
			t.Errorf("%s: %v", name, err)
		}
	}
}
