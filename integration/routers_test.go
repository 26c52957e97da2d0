package integration

import (
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/gin-gonic/gin"
	"github.com/go-chi/chi/v5"
	gorilla "github.com/gorilla/mux"
	"github.com/labstack/echo/v4"
	"github.com/uriref/uriref"
	"golang.org/x/net/webdav"
)

var normalizingMiddleware = uriref.Middleware(uriref.MiddlewareOptions{})

// newRouteHandler returns a handler that responds with name and the request path.
func newRouteHandler(name string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { _, _ = io.WriteString(w, name+" "+r.URL.Path) })
}

func newChi(middlewares ...func(http.Handler) http.Handler) http.Handler {
	router := chi.NewRouter()
	router.Use(middlewares...)
	router.Handle("/pub/*", newRouteHandler("pub"))
	router.Handle("/admin/*", newRouteHandler("admin"))
	return router
}

func newEcho() *echo.Echo {
	router := echo.New()
	router.GET("/pub/*", echo.WrapHandler(newRouteHandler("pub")))
	router.GET("/admin/*", echo.WrapHandler(newRouteHandler("admin")))
	return router
}

func recordResponse(handler http.Handler, target string) *httptest.ResponseRecorder {
	w := httptest.NewRecorder()
	handler.ServeHTTP(w, httptest.NewRequest("GET", target, nil))
	return w
}

func TestMiddlewareWrapsRouters(t *testing.T) {
	mux := http.NewServeMux()
	mux.Handle("/pub/", newRouteHandler("pub"))
	mux.Handle("/admin/", newRouteHandler("admin"))

	gin.SetMode(gin.TestMode)
	engine := gin.New()
	engine.GET("/pub/*rest", gin.WrapH(newRouteHandler("pub")))
	engine.GET("/admin/*rest", gin.WrapH(newRouteHandler("admin")))

	gorillaRouter := gorilla.NewRouter()
	gorillaRouter.PathPrefix("/pub/").Handler(newRouteHandler("pub"))
	gorillaRouter.PathPrefix("/admin/").Handler(newRouteHandler("admin"))

	for name, handler := range map[string]http.Handler{
		"ServeMux": normalizingMiddleware(mux), "chi": normalizingMiddleware(newChi()), "chi with Use": newChi(normalizingMiddleware),
		"gin": normalizingMiddleware(engine), "echo": normalizingMiddleware(newEcho()), "gorilla/mux": normalizingMiddleware(gorillaRouter),
	} {
		for target, expected := range map[string]string{
			"/%61dmin/a": "admin /admin/a", "/%70ub/a|b": "pub /pub/a|b",
		} {
			if actual := recordResponse(handler, target).Body.String(); actual != expected {
				t.Errorf("%s: %q reaches %q, expected %q", name, target, actual, expected)
			}
		}
		for target, expected := range map[string]int{"//admin/a": 307, "/pub/%2e%2e/admin/a": 307, "/admin%2Fa": 400, "/pub/..;/admin/a": 400} {
			if actual := recordResponse(handler, target).Code; actual != expected {
				t.Errorf("%s: %q gives status %d, expected %d", name, target, actual, expected)
			}
		}
	}
}

// This behaviour of echo is the reason that the manual wraps the whole router.
func TestEchoRoutesByTheRawPathUnderUseAndPre(t *testing.T) {
	withUse, withPre := newEcho(), newEcho()
	withUse.Use(echo.WrapMiddleware(normalizingMiddleware))
	withPre.Pre(echo.WrapMiddleware(normalizingMiddleware))
	for method, router := range map[string]http.Handler{"Use": withUse, "Pre": withPre} {
		if actual := recordResponse(router, "/%70ub/a").Body.String(); actual == "pub /pub/a" {
			t.Errorf("under %s, echo now routes by the normal path, so the manual is out of date", method)
		}
	}
}

func TestMiddlewareInsideChiRoute(t *testing.T) {
	router := chi.NewRouter()
	router.With(uriref.Middleware(uriref.MiddlewareOptions{RemoveDotSegments: true})).Handle("/admin/*", newRouteHandler("admin"))
	if w := recordResponse(router, "/admin/../x"); w.Code != 307 || w.Header().Get("Location") != "/x" {
		t.Errorf("status %d, %q", w.Code, w.Body)
	}
}

func TestMiddlewareRewritesWebDAVDestination(t *testing.T) {
	dav := normalizingMiddleware(&webdav.Handler{FileSystem: webdav.NewMemFS(), LockSystem: webdav.NewMemLS()})
	for _, method := range []string{"PUT", "MOVE"} {
		r, w := httptest.NewRequest(method, "/a", nil), httptest.NewRecorder()
		r.Host = "Files.example:80"
		r.Header.Set("Destination", "http://Files.example:80/b")
		if dav.ServeHTTP(w, r); w.Code != http.StatusCreated {
			t.Errorf("%s: status %d", method, w.Code)
		}
	}
}
