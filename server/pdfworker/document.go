package pdfworker

import (
	"bytes"
	"errors"
	"image"
	"image/draw"
	"image/png"
	"strings"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/enums"
	pdfiumerrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/media"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/pdf"
)

// document is one open file. It is never closed: its whole instance is thrown away.
type document struct {
	engine pdfium.Pdfium
	handle references.FPDF_DOCUMENT
	pages  int
}

func answer(engine pdfium.Pdfium, request pdf.Request) (response pdf.Response) {
	d, err := open(engine, request.File)
	response.Pages = d.pages
	switch {
	case err != nil:
	case request.Draw > 0:
		response.Image, err = d.draw(request.Draw, request.ImageBytes)
	default:
		response.Text, err = d.text()
	}
	response.Problem = problemOf(err)
	return response
}

func problemOf(err error) pdf.Problem {
	switch problem, known := errors.AsType[pdf.Problem](err); {
	case err == nil || known:
		return problem
	case errors.Is(err, pdfiumerrors.ErrPassword), errors.Is(err, pdfiumerrors.ErrSecurity):
		return pdf.Encrypted
	case errors.Is(err, pdfiumerrors.ErrFormat), errors.Is(err, pdfiumerrors.ErrFile), errors.Is(err, pdfiumerrors.ErrPage):
		return pdf.Damaged
	}
	return pdf.TooComplex // the engine aborted, which is also how it runs out of memory
}

func open(engine pdfium.Pdfium, file []byte) (document, error) {
	opened, err := engine.OpenDocument(&requests.OpenDocument{File: &file})
	if err != nil {
		return document{}, err
	}
	counted, err := engine.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: opened.Document})
	if err != nil {
		return document{}, err
	}
	if counted.PageCount < 1 {
		return document{}, pdf.Damaged
	}
	return document{engine, opened.Document, counted.PageCount}, nil
}

func (d document) page(number int) requests.Page {
	return requests.Page{ByIndex: &requests.PageByIndex{Document: d.handle, Index: number - 1}}
}

// text leaves a page that cannot be loaded blank, so that it does not cost the others.
func (d document) text() (pdf.Text, error) {
	var all strings.Builder
	lost := 0
	for number := 1; number <= d.pages; number++ {
		raw, err := d.textOf(number)
		if errors.Is(err, pdfiumerrors.ErrPage) {
			lost++
		} else if err != nil {
			return "", err
		}
		if all.WriteString(string(pdf.PageOf(raw))); all.Len() > pdf.MaxTextBytes {
			return "", pdf.TooLong
		}
	}
	if lost == d.pages {
		return "", pdf.Damaged
	}
	return pdf.Text(all.String()), nil
}

// textOf takes a page's text in one call, where the library's GetPageText makes one for each character.
func (d document) textOf(number int) (string, error) {
	loaded, err := d.engine.FPDFText_LoadPage(&requests.FPDFText_LoadPage{Page: d.page(number)})
	if err != nil {
		return "", err
	}
	counted, err := d.engine.FPDFText_CountChars(&requests.FPDFText_CountChars{TextPage: loaded.TextPage})
	if err != nil {
		return "", err
	}
	got, err := d.engine.FPDFText_GetText(&requests.FPDFText_GetText{TextPage: loaded.TextPage, Count: max(0, counted.Count)})
	if err != nil {
		return "", err
	}
	_, err = d.engine.FPDFText_ClosePage(&requests.FPDFText_ClosePage{TextPage: loaded.TextPage})
	return got.Text, err
}

// draw also fits the image, which takes more memory than the server should spend.
func (d document) draw(number, maxBytes int) (media.Fitted, error) {
	if number > d.pages {
		return media.Fitted{}, pdf.NoSuchPage
	}
	drawn, err := d.engine.RenderPageInPixels(&requests.RenderPageInPixels{
		Page: d.page(number), Width: media.PageSide, Height: media.PageSide, RenderFlags: enums.FPDF_RENDER_FLAG_ANNOT,
	})
	if err != nil {
		return media.Fitted{}, err
	}
	// A page that uses transparency comes without its paper, and with alpha not premultiplied.
	ink := (*image.NRGBA)(drawn.Result.RenderedImage.(*image.RGBA))
	page := image.NewRGBA(ink.Rect)
	draw.Draw(page, page.Rect, image.White, image.Point{}, draw.Src)
	draw.Draw(page, page.Rect, ink, page.Rect.Min, draw.Over)
	var out bytes.Buffer
	if err := png.Encode(&out, page); err != nil {
		return media.Fitted{}, err
	}
	fitted, err := media.FitPage(out.Bytes(), maxBytes)
	if err != nil {
		return media.Fitted{}, pdf.NoRoom
	}
	return fitted, nil
}
