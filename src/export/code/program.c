/*
 * A scene from Drape, drawn with fixed-function OpenGL.
 *
 * With no display:  cc scene.c -o scene -lGL -lEGL && ./scene picture.ppm
 * In a window:      cc -DWINDOW scene.c -o scene -lGL -lglut && ./scene     (drag to turn it)
 *
 * The calls are OpenGL 1.4's, but textures whose sides are not powers of two need a driver for 2.0 or later.
 * The scene's state comes after the data: search for "The scene".
 *
 * How it differs from Drape's picture:
@differences@
 */

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef WINDOW
#include <GL/glut.h>
#else
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/gl.h>
#endif

@settings@

typedef struct {
    GLfloat eye_from_mesh[16];
    int is_mirrored;
    /* 3 for triangles and 2 for lines. */
    int corners;
    const GLuint *indices;
    /* All but the positions may be NULL. A value is a place along the bands' texture, or NAN if it is missing. */
    const GLfloat *positions, *normals, *uvs, *values;
    const GLubyte *colors;
} Mesh;

/* Triangles or lines that share their state. */
typedef struct {
    void (*set_state)(void);
    const Mesh *mesh;
    int first, count;
    /* Fragments with at least this alpha are opaque. The others are blended if `blends`, and otherwise dropped. */
    GLfloat least_alpha;
    int blends;
} Part;

static GLfloat eye_from_world[16];

static void fail(const char *message) {
    fprintf(stderr, "%s\n", message);
    exit(1);
}

static void *allocate(size_t bytes) {
    void *memory = malloc(bytes + 1);
    if (!memory) fail("out of memory");
    return memory;
}

/* Makes a texture of texels that are written in Base64, bottom row first. Inline, as a scene may have none. */
static inline void upload(GLuint *texture, GLint internal, int width, int height, GLenum format, const char *text) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    GLubyte *texels = allocate(strlen(text)), *end = texels;
    for (unsigned bits = 0, count = 0; *text; text++) {
        bits = bits << 6 | (unsigned)(strchr(digits, *text) - digits);
        if ((count += 6) >= 8) *end++ = (GLubyte)(bits >> (count -= 8));
    }
    glGenTextures(1, texture);
    glBindTexture(GL_TEXTURE_2D, *texture);
    glTexParameteri(GL_TEXTURE_2D, GL_GENERATE_MIPMAP, GL_TRUE);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glTexImage2D(GL_TEXTURE_2D, 0, internal, width, height, 0, format, GL_UNSIGNED_BYTE, texels);
    glBindTexture(GL_TEXTURE_2D, 0);
    free(texels);
}

/* ---- The data ---- */

@data@

/* ---- The scene ---- */

@scene@

/* ---- Drawing ---- */

/* Degrees about the eye's x and y axes. */
static GLfloat turn[2];
/* The material of the part being drawn, which vertex colours multiply. */
static GLfloat ambient[4], diffuse[4];

static void load_turned(const GLfloat *matrix) {
    glLoadIdentity();
    if (turn[0] || turn[1]) {
        glTranslatef(0, 0, -distance);
        glRotatef(turn[0], 1, 0, 0);
        glRotatef(turn[1], 0, 1, 0);
        glTranslatef(0, 0, distance);
    }
    glMultMatrixf(matrix);
}

static void begin_part(const Part *part) {
    glPushAttrib(GL_ALL_ATTRIB_BITS);
    glMatrixMode(GL_TEXTURE);
    glLoadIdentity();
    glMatrixMode(GL_MODELVIEW);
    load_turned(part->mesh->eye_from_mesh);
    part->set_state();
    glGetMaterialfv(GL_FRONT, GL_AMBIENT, ambient);
    glGetMaterialfv(GL_FRONT, GL_DIFFUSE, diffuse);
    if (!glIsEnabled(GL_LIGHTING)) glGetFloatv(GL_CURRENT_COLOR, diffuse);
    glBegin(part->mesh->corners == 3 ? GL_TRIANGLES : GL_LINES);
}

static void end_part(void) {
    glEnd();
    glPopAttrib();
}

static void send_face_normal(const Mesh *mesh, const GLuint *corners) {
    const GLfloat *a = mesh->positions + 3 * corners[0], *b = mesh->positions + 3 * corners[1],
                  *c = mesh->positions + 3 * corners[2];
    double normal[3], longest = 1e-300;
    for (int i = 0; i < 3; i++) {
        int j = (i + 1) % 3, k = (i + 2) % 3;
        normal[i] = (double)(b[j] - a[j]) * (c[k] - a[k]) - (double)(b[k] - a[k]) * (c[j] - a[j]);
        if (fabs(normal[i]) > longest) longest = fabs(normal[i]);
    }
    if (mesh->is_mirrored) longest = -longest;
    glNormal3d(normal[0] / longest, normal[1] / longest, normal[2] / longest);
}

static void send_color(const GLubyte *color) {
    GLfloat tinted[2][4];
    for (int i = 0; i < 4; i++) {
        tinted[0][i] = ambient[i] * color[i] / 255;
        tinted[1][i] = diffuse[i] * color[i] / 255;
    }
    glMaterialfv(GL_FRONT_AND_BACK, GL_AMBIENT, tinted[0]);
    glMaterialfv(GL_FRONT_AND_BACK, GL_DIFFUSE, tinted[1]);
    glColor4fv(tinted[1]);
}

/* One triangle or line. */
static void send(const Mesh *mesh, int index) {
    const GLuint *corners = mesh->indices + mesh->corners * index;
    int is_missing = 0;
    for (int i = 0; mesh->values && i < mesh->corners; i++) is_missing |= isnan(mesh->values[corners[i]]) != 0;
    if (!mesh->normals && mesh->corners == 3) send_face_normal(mesh, corners);
    for (int i = 0; i < mesh->corners; i++) {
        GLuint vertex = corners[i];
        if (mesh->normals) glNormal3fv(mesh->normals + 3 * vertex);
        if (mesh->uvs) glTexCoord2fv(mesh->uvs + 2 * vertex);
        /* The bands' texture has the colour of missing values in its upper row. */
        if (mesh->values) glMultiTexCoord2f(GL_TEXTURE1, is_missing ? 0 : mesh->values[vertex], is_missing ? 0.75f : 0.25f);
        if (mesh->colors) send_color(mesh->colors + 4 * vertex);
        glVertex3fv(mesh->positions + 3 * vertex);
    }
}

static void draw_opaque(void) {
    for (const Part *part = parts; part->mesh; part++) {
        if (part->least_alpha > 1) continue;
        glAlphaFunc(GL_GEQUAL, part->least_alpha);
        begin_part(part);
        for (int i = 0; i < part->count; i++) send(part->mesh, part->first + i);
        end_part();
    }
}

typedef struct {
    const Part *part;
    int index;
    GLfloat z;
} Triangle;

static int farther_first(const void *first, const void *second) {
    GLfloat a = ((const Triangle *)first)->z, b = ((const Triangle *)second)->z;
    return (a > b) - (a < b);
}

/* From back to front. Fragments that were drawn as opaque fail the depth test this time. */
static void draw_translucent(void) {
    size_t count = 0;
    for (const Part *part = parts; part->mesh; part++) count += part->blends ? part->count : 0;
    Triangle *triangles = allocate(count * sizeof *triangles), *next = triangles;
    for (const Part *part = parts; part->mesh; part++) {
        GLfloat matrix[16];
        load_turned(part->mesh->eye_from_mesh);
        glGetFloatv(GL_MODELVIEW_MATRIX, matrix);
        for (int i = part->first; part->blends && i < part->first + part->count; i++, next++) {
            *next = (Triangle){part, i, 0};
            for (int corner = 0; corner < 3; corner++) {
                const GLfloat *p = part->mesh->positions + 3 * part->mesh->indices[3 * i + corner];
                next->z += matrix[2] * p[0] + matrix[6] * p[1] + matrix[10] * p[2] + matrix[14];
            }
        }
    }
    qsort(triangles, count, sizeof *triangles, farther_first);
    glAlphaFunc(GL_GREATER, 0);
    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    glDepthMask(GL_FALSE);
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || triangles[i].part != triangles[i - 1].part) begin_part(triangles[i].part);
        send(triangles[i].part->mesh, triangles[i].index);
        if (i + 1 == count || triangles[i].part != triangles[i + 1].part) end_part();
    }
    glDepthMask(GL_TRUE);
    glDisable(GL_BLEND);
    free(triangles);
}

static void draw(int width, int height) {
    glViewport(0, 0, width, height);
    glClearColor(background[0], background[1], background[2], 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_ALPHA_TEST);
    glMatrixMode(GL_PROJECTION);
    glLoadIdentity();
    set_projection((double)width / height);
    glMatrixMode(GL_MODELVIEW);
    load_turned(camera);
    glGetFloatv(GL_MODELVIEW_MATRIX, eye_from_world);
    set_lights();
    draw_opaque();
    draw_translucent();
}

#ifdef WINDOW

static int pointer[2];

static void display(void) {
    draw(glutGet(GLUT_WINDOW_WIDTH), glutGet(GLUT_WINDOW_HEIGHT));
    glutSwapBuffers();
}

static void hover(int x, int y) {
    pointer[0] = x;
    pointer[1] = y;
}

static void drag(int x, int y) {
    turn[0] += 0.4f * (y - pointer[1]);
    turn[1] += 0.4f * (x - pointer[0]);
    hover(x, y);
    glutPostRedisplay();
}

int main(int argc, char **argv) {
    glutInit(&argc, argv);
    glutInitDisplayMode(GLUT_RGB | GLUT_DOUBLE | GLUT_DEPTH | (SAMPLES > 0 ? GLUT_MULTISAMPLE : 0));
    glutInitWindowSize(WIDTH, HEIGHT);
    glutCreateWindow("A scene from Drape");
    upload_textures();
    glutDisplayFunc(display);
    glutPassiveMotionFunc(hover);
    glutMotionFunc(drag);
    glutMainLoop();
}

#else

static void open_context(void) {
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
    if (!eglInitialize(display, NULL, NULL) && !eglInitialize(display = eglGetDisplay(EGL_DEFAULT_DISPLAY), NULL, NULL))
        fail("EGL has no display");
    EGLint wanted[] = {EGL_SAMPLES, SAMPLES, EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT,
                       EGL_RED_SIZE, 8, EGL_ALPHA_SIZE, 8, EGL_DEPTH_SIZE, 24, EGL_NONE};
    EGLConfig config;
    EGLint found = 0;
    eglChooseConfig(display, wanted, &config, 1, &found);
    /* Failing that, without antialiasing. */
    if (!found) eglChooseConfig(display, wanted + 2, &config, 1, &found);
    if (!found || !eglBindAPI(EGL_OPENGL_API)) fail("EGL offers no OpenGL");
    EGLSurface surface = eglCreatePbufferSurface(display, config, (EGLint[]){EGL_WIDTH, WIDTH, EGL_HEIGHT, HEIGHT, EGL_NONE});
    EGLContext context = eglCreateContext(display, config, EGL_NO_CONTEXT, NULL);
    if (!surface || !context || !eglMakeCurrent(display, surface, surface, context)) fail("EGL made no context of this size");
}

int main(int argc, char **argv) {
    if (argc != 2) fail("give the name of the PPM file to write");
    open_context();
    upload_textures();
    draw(WIDTH, HEIGHT);
    size_t row = 3 * (size_t)WIDTH;
    GLubyte *pixels = allocate(row * HEIGHT);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    /* Through a texture, since glReadPixels in Mesa's software driver takes one sample of a pixel and not their mean. */
    glCopyTexImage2D(GL_TEXTURE_2D, 0, GL_RGB8, 0, 0, WIDTH, HEIGHT, 0);
    glGetTexImage(GL_TEXTURE_2D, 0, GL_RGB, GL_UNSIGNED_BYTE, pixels);
    if (glGetError()) fail("OpenGL could not draw the picture");

    FILE *file = fopen(argv[1], "wb");
    if (!file) fail("the picture cannot be written");
    fprintf(file, "P6\n%d %d\n255\n", WIDTH, HEIGHT);
    for (int y = HEIGHT - 1; y >= 0; y--) fwrite(pixels + row * y, 1, row, file);
    if (ferror(file) || fclose(file)) fail("the picture cannot be written");
    free(pixels);
}

#endif
