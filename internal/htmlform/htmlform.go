// Package htmlform reads a page's forms as a browser does, for the tests and benchmarks that fill them in.
package htmlform

import (
	"io"
	"net/url"
	"slices"

	"golang.org/x/net/html"
)

// Form is where a form posts, and what a browser would send of it untouched.
type Form struct {
	Action string
	Values url.Values
}

// Parse returns the forms that post, in the page's order.
func Parse(page io.Reader) (forms []Form, err error) {
	root, err := html.Parse(page)
	if err != nil {
		return nil, err
	}
	for n := range root.Descendants() {
		if method, _ := attribute(n, "method"); n.Data == "form" && method == "post" {
			action, _ := attribute(n, "action")
			forms = append(forms, Form{action, valuesOf(n)})
		}
	}
	return forms, nil
}

func valuesOf(form *html.Node) url.Values {
	values := url.Values{}
	for n := range form.Descendants() {
		name, _ := attribute(n, "name")
		kind, _ := attribute(n, "type")
		value, hasValue := attribute(n, "value")
		_, isChecked := attribute(n, "checked")
		switch {
		case name == "" || n.Data == "button" || kind == "file" || (kind == "checkbox" || kind == "radio") &&
			!isChecked:
		case kind == "checkbox" && !hasValue:
			values.Add(name, "on")
		case n.Data == "textarea" && n.FirstChild != nil:
			values.Add(name, n.FirstChild.Data)
		case n.Data == "select":
			for option := range n.Descendants() {
				if _, isSelected := attribute(option, "selected"); option.Data == "option" &&
					(isSelected || !values.Has(name)) {
					value, _ = attribute(option, "value")
					values.Set(name, value)
				}
			}
		default:
			values.Add(name, value)
		}
	}
	return values
}

func attribute(n *html.Node, name string) (string, bool) {
	i := slices.IndexFunc(n.Attr, func(a html.Attribute) bool { return a.Key == name })
	if i < 0 {
		return "", false
	}
	return n.Attr[i].Val, true
}
