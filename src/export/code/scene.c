/*
 * A scene from Drape, drawn with fixed-function OpenGL. It compiles as C and as C++.
 *
 * With no display:  cc @file@ -o scene -lGL -lEGL && ./scene picture.ppm [SECONDS]
 * In a window:      cc -DWINDOW @file@ -o scene -lGL -lglut && ./scene     (drag to turn it, and Space pauses)
 *
 * The calls are OpenGL 1.5's, but textures whose sides are not powers of two need a driver for 2.0 or later.
 * The header opens the window, reads the files that lie beside this one, and sends the vertices.
 *
 * How it differs from Drape's picture:@differences@
 * - the legend, axes, grid, labels and markers are left out
 */

@settings@

#include "@support@"

@declarations@

static void load(void) {
@loads@}

static void set_camera(double aspect) {
@camera@}

static void set_lights(void) {
@lights@}

/* Each look starts from OpenGL's defaults, since draw() saves the state and puts it back. */

@looks@/* The picture at t seconds. */
static void draw_scene(double aspect, double t) {
    (void)t;
    glClearColor(@background@, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glEnable(GL_DEPTH_TEST);
    set_camera(aspect);
    set_lights();

@drawing@
    draw_blended_triangles();
}
