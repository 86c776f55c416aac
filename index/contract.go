package index

import (
	"context"
	"fmt"
)

// Contract is a document of the contracts collection: licences for the titles
// that have one of its identifiers.
type Contract struct {
	Filename string
	Version  int64
	// Damage says why the document could not be read whole.
	Damage   error
	CCNB     []string
	ISSN     []string
	Licenses []string
}

var contractSchema = newSchema(func(c *Contract) any { return &c.Version }, []field[Contract]{
	{"filename", func(c *Contract) any { return &c.Filename }},
	{"ccnb", func(c *Contract) any { return &c.CCNB }},
	{"issn", func(c *Contract) any { return &c.ISSN }},
	{"license", func(c *Contract) any { return &c.Licenses }},
})

// Contract reads the document as a contract. A fault is kept in its Damage.
func (d Document) Contract() Contract {
	var contract Contract
	contract.Damage = contractSchema.decode(d, &contract)
	return contract
}

// Document returns the whole contract, as it is first stored.
func (c Contract) Document() Document { return contractSchema.diff(&Contract{}, &c).document() }

// AllContracts returns every committed contract, in order of filename.
func (ix Index) AllContracts(ctx context.Context) ([]Contract, error) {
	var contracts []Contract
	err := ix.Scan(ctx, Scan{Collection: Contracts}, func(page []Document) error {
		for _, doc := range page {
			contracts = append(contracts, doc.Contract())
		}
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("read contracts: %w", err)
	}
	return contracts, nil
}
