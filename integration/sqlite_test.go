package integration

import (
	"database/sql"
	"path/filepath"
	"testing"

	"github.com/uriref/uriref"
	_ "modernc.org/sqlite"
)

func TestReferenceRoundTripsThroughSQLite(t *testing.T) {
	db, err := sql.Open("sqlite", filepath.Join(t.TempDir(), "links.db"))
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	if _, err := db.Exec("CREATE TABLE links (id INTEGER PRIMARY KEY, url TEXT)"); err != nil {
		t.Fatal(err)
	}

	for id, expected := range []sql.Null[uriref.Reference]{
		{V: uriref.MustParse("HTTP://u:p@É.example:80/%7e/../資?#"), Valid: true},
		{V: uriref.MustParse("007"), Valid: true},
		{Valid: true},
		{},
	} {
		if _, err := db.Exec("INSERT INTO links VALUES (?, ?)", id, expected); err != nil {
			t.Fatal(err)
		}
		var nullable sql.Null[uriref.Reference]
		if err := db.QueryRow("SELECT url FROM links WHERE id = ?", id).Scan(&nullable); nullable != expected || err != nil {
			t.Errorf("stored %v, read %v, %v", expected, nullable, err)
		}
		var nonNullable uriref.Reference
		err := db.QueryRow("SELECT url FROM links WHERE id = ? AND (url = ? OR url IS NULL)", id, expected.V).Scan(&nonNullable)
		if nonNullable != expected.V || (err == nil) != expected.Valid {
			t.Errorf("stored %v, read %q, %v", expected, nonNullable, err)
		}
	}
}
