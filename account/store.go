package account

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"time"

	"volno/database"
)

// Store keeps the accounts. It caches nothing, so a change made by any process counts at once.
type Store struct {
	db     *database.DB
	admin  AdminPassword
	hasher hasher
}

// NewStore returns the accounts in db.
func NewStore(db *database.DB, admin AdminPassword) *Store {
	return &Store{db: db, admin: admin, hasher: newHasher()}
}

const selectAccounts = "SELECT name, role, password_hash, created_at FROM accounts"

func scanAccount(rows *sql.Rows) (Account, error) {
	var account Account
	var created int64
	err := rows.Scan(&account.Name, &account.Role, &account.passwordHash, &created)
	account.Created = time.UnixMilli(created).UTC()
	return account, err
}

// Get returns an account, or ErrNotFound.
func (s *Store) Get(ctx context.Context, name string) (Account, error) {
	if name = canonical(name); !isValidName(name) {
		return Account{}, ErrNotFound
	}
	return s.find(ctx, "name = $1", name)
}

func (s *Store) find(ctx context.Context, condition string, args ...any) (Account, error) {
	found, err := database.QueryAll(ctx, s.db.Read, scanAccount, selectAccounts+" WHERE "+condition, args...)
	if len(found) == 0 {
		return Account{}, cmp.Or(err, ErrNotFound)
	}
	return found[0], nil
}

// List returns every account, by name.
func (s *Store) List(ctx context.Context) ([]Account, error) {
	accounts, err := database.QueryAll(ctx, s.db.Read, scanAccount, selectAccounts+" ORDER BY name")
	if err != nil {
		return nil, fmt.Errorf("list accounts: %w", err)
	}
	return accounts, nil
}

// CheckNew returns why no such account can be added, or nil.
func (s *Store) CheckNew(ctx context.Context, name string, role Role) error {
	if name = canonical(name); !isValidName(name) {
		return ErrBadName
	}
	if err := checkRole(name, role); err != nil {
		return err
	}
	if _, err := s.Get(ctx, name); !errors.Is(err, ErrNotFound) {
		return cmp.Or(err, ErrExists)
	}
	return nil
}

// CheckExists returns ErrNotFound for a name that can be given no password. The admin's can before a first start.
func (s *Store) CheckExists(ctx context.Context, name string) error {
	if canonical(name) == AdminName {
		return nil
	}
	_, err := s.Get(ctx, name)
	return err
}

// Add makes an account.
func (s *Store) Add(ctx context.Context, name string, role Role, password string) error {
	if err := s.CheckNew(ctx, name, role); err != nil {
		return err
	}
	name = canonical(name)
	if err := s.checkNewPassword(name, password); err != nil {
		return err
	}
	return s.insert(ctx, name, role, password)
}

func (s *Store) insert(ctx context.Context, name string, role Role, password string) error {
	hash, err := s.hasher.hash(ctx, password)
	if err != nil {
		return err
	}
	return s.execOne(ctx, ErrExists, `
		INSERT INTO accounts (name, role, password_hash, created_at) VALUES ($1, $2, $3, $4)
		ON CONFLICT DO NOTHING`, name, role, hash, time.Now().UnixMilli())
}

// SetPassword changes a password, which ends the account's sign-ins. Its API tokens stay.
func (s *Store) SetPassword(ctx context.Context, name, password string) error {
	name = canonical(name)
	if err := s.checkNewPassword(name, password); err != nil {
		return err
	}
	hash, err := s.hasher.hash(ctx, password)
	if err != nil {
		return err
	}
	err = s.execOne(ctx, ErrNotFound, "UPDATE accounts SET password_hash = $1 WHERE name = $2", hash, name)
	if name != AdminName {
		return err
	}
	if errors.Is(err, ErrNotFound) { // no scheduler has started yet
		err = s.insert(ctx, AdminName, Admin, password)
	}
	if err != nil {
		return err
	}
	return s.admin.removeFile()
}

// SetRole changes a role. The account's tokens stay valid, with the new role.
func (s *Store) SetRole(ctx context.Context, name string, role Role) error {
	name = canonical(name)
	if err := checkRole(name, role); err != nil {
		return err
	}
	return s.execOne(ctx, ErrNotFound, "UPDATE accounts SET role = $1 WHERE name = $2", role, name)
}

// Remove deletes an account, which ends its tokens.
func (s *Store) Remove(ctx context.Context, name string) error {
	if name = canonical(name); name == AdminName {
		return ErrAdminProtected
	}
	return s.execOne(ctx, ErrNotFound, "DELETE FROM accounts WHERE name = $1", name)
}

func checkRole(name string, role Role) error {
	switch {
	case !slices.Contains(Roles(), role):
		return ErrBadRole
	case name == AdminName && role != Admin:
		return ErrAdminProtected
	}
	return nil
}

func (s *Store) checkNewPassword(name, password string) error {
	if name == AdminName && s.admin.Setting != "" {
		return ErrAdminPassword // the next start would undo it
	}
	return checkPassword(password)
}

// execOne runs a statement, and returns errNoRow when it touched no row.
func (s *Store) execOne(ctx context.Context, errNoRow error, statement string, args ...any) error {
	changed, err := database.Exec(ctx, s.db.Write, statement, args...)
	if err != nil {
		return fmt.Errorf("write account: %w", err)
	}
	if !changed {
		return errNoRow
	}
	return nil
}
