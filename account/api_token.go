package account

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"database/sql"
	"encoding/hex"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"volno/database"
	"volno/i18n"
)

const (
	// apiTokenPrefix tells an API token from a sign-in's, and lets a scanner find one that leaked.
	apiTokenPrefix = "volno_"
	maxAPITokens   = 100 // of one account
	// lastUsedPrecision spares most requests a write.
	lastUsedPrecision = time.Minute
)

// The errors about API tokens that the person asking can put right.
var (
	ErrBadTokenName  = i18n.Errorf("a token's name is one line of 1 to 64 characters")
	ErrTokenRole     = i18n.Errorf("a token cannot have a higher role than its account")
	ErrTooManyTokens = i18n.Errorf("an account can have 100 tokens: revoke one first")
	ErrTokenNotFound = i18n.Errorf("there is no such token")
)

// An APIToken lets a program act as an account until it is revoked. Only its hash is stored.
type APIToken struct {
	ID      int64  `json:"id"`
	Account string `json:"account"`
	Name    string `json:"name"`
	// Role is the most that it may do. A lower role of its account applies too.
	Role     Role       `json:"role"`
	Created  time.Time  `json:"createdAt"`
	LastUsed *time.Time `json:"lastUsedAt"`
	// Secret is set only when the token has just been made.
	Secret string `json:"token,omitzero"`
}

// hashToken can be fast, because every token is long and random.
func hashToken(token string) string {
	sum := sha256.Sum256([]byte(token))
	return hex.EncodeToString(sum[:])
}

// AddToken makes an API token for an account.
func (s *Store) AddToken(ctx context.Context, owner, name string, role Role) (APIToken, error) {
	name = strings.TrimSpace(name)
	if name == "" || utf8.RuneCountInString(name) > maxName || !utf8.ValidString(name) ||
		strings.ContainsFunc(name, unicode.IsControl) {
		return APIToken{}, ErrBadTokenName
	}
	role, err := ParseRole(string(role))
	if err != nil {
		return APIToken{}, err
	}
	account, err := s.Get(ctx, owner)
	if err != nil {
		return APIToken{}, err
	}
	if !account.Can(role) {
		return APIToken{}, ErrTokenRole
	}
	token := APIToken{
		Account: account.Name, Name: name, Role: role, Created: time.Now().UTC().Truncate(time.Millisecond),
		Secret: apiTokenPrefix + rand.Text(),
	}
	err = s.db.Write.QueryRowContext(ctx, `
		INSERT INTO api_tokens (account, name, role, hash, created_at)
		SELECT $1, $2, $3, $4, CAST($5 AS BIGINT) WHERE (SELECT count(*) FROM api_tokens WHERE account = $1) < $6
		RETURNING id`,
		token.Account, name, role, hashToken(token.Secret), token.Created.UnixMilli(), maxAPITokens).Scan(&token.ID)
	if errors.Is(err, sql.ErrNoRows) {
		return APIToken{}, ErrTooManyTokens
	}
	return token, err
}

// Tokens lists, oldest first, the API tokens that an account may manage: its own, or for an admin all.
func (s *Store) Tokens(ctx context.Context, manager Account) ([]APIToken, error) {
	return s.readTokens(ctx, "account = $1 OR $2", manager.Name, manager.Can(Admin))
}

// RevokeToken ends one of the tokens that Tokens lists.
func (s *Store) RevokeToken(ctx context.Context, manager Account, id int64) error {
	return s.execOne(ctx, ErrTokenNotFound, "DELETE FROM api_tokens WHERE (account = $1 OR $2) AND id = $3",
		manager.Name, manager.Can(Admin), id)
}

func (s *Store) readTokens(ctx context.Context, condition string, args ...any) ([]APIToken, error) {
	const selectTokens = "SELECT id, account, name, role, created_at, last_used_at FROM api_tokens WHERE "
	tokens, err := database.QueryAll(ctx, s.db.Read, scanToken, selectTokens+condition+" ORDER BY id", args...)
	if err != nil {
		return nil, fmt.Errorf("read tokens: %w", err)
	}
	return tokens, nil
}

func scanToken(rows *sql.Rows) (token APIToken, err error) {
	var created int64
	var used sql.NullInt64
	err = rows.Scan(&token.ID, &token.Account, &token.Name, &token.Role, &created, &used)
	token.Created = time.UnixMilli(created).UTC()
	if used.Valid {
		token.LastUsed = new(time.UnixMilli(used.Int64).UTC())
	}
	return token, err
}

// useToken returns the account that an API token stands for, with the lower of their roles, or ErrNotFound.
func (s *Store) useToken(ctx context.Context, secret string) (Account, error) {
	found, err := s.readTokens(ctx, "hash = $1", hashToken(secret))
	if len(found) == 0 {
		return Account{}, cmp.Or(err, ErrNotFound)
	}
	token := found[0]
	account, err := s.Get(ctx, token.Account)
	if err != nil {
		return Account{}, err
	}
	if account.Can(token.Role) {
		account.Role = token.Role
	}
	account.byAPIToken = true
	if token.LastUsed == nil || time.Since(*token.LastUsed) > lastUsedPrecision {
		// A full disk must not lock out the monitor that would report it.
		_ = s.execOne(ctx, nil, "UPDATE api_tokens SET last_used_at = $2 WHERE id = $1", token.ID,
			time.Now().UnixMilli())
	}
	return account, nil
}
