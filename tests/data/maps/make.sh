#!/usr/bin/env bash
# Remakes this folder with GDAL 3.6. Each line of systems.tsv has a longitude and latitude in WGS 84, the x and y that
# gdaltransform gives for them, how many metres Drape may differ, and a definition or the GeoTIFF that holds one.
set -euo pipefail
cd "$(dirname "$0")"
row() { printf '%s\t%s\t%s\t%s\n' "$2" "$(gdaltransform -s_srs EPSG:4326 -t_srs "$1" -output_xy <<<"$2")" "$3" "$4"; }
coded() {
    row "EPSG:$1" "$2" "$3" "EPSG:$1"
    # Without its codes, a definition must be understood from its parameters.
    for form in wkt_esri ${4:-}; do
        row "EPSG:$1" "$2" "$3" "$(gdalsrsinfo --single-line -o "$form" "EPSG:$1" |
            sed -E 's/,(AUTHORITY|ID)\[[^]]*\]//g; s/,USAGE\[.*\]\]\]$/]/' | tr -d '\n')"
    done
}
keyed() {
    gdal_create -q -outsize 1 1 -a_srs "$2" -a_ullr 0 1 1 0 "$1.tif"
    row "$2" "$3" 0.01 "$2"
    row "$2" "$3" 0.01 "$1.tif"
}
{
    coded 32733 '14.2 -22.1' 0.01 wkt2
    coded 3857 '-70.6 43.3' 0.01 wkt1
    coded 2263 '-73.9 40.7' 0.01 'wkt1 wkt2'
    coded 3035 '20.1 61.2' 0.01
    coded 5070 '-110 45' 0.01
    coded 3413 '-40 75' 0.01 wkt2
    coded 3031 '100 -70' 0.01 wkt1
    coded 3375 '101.7 3.1' 0.01
    coded 6933 '30 50' 0.01
    coded 2056 '8.5 47.4' 2
    coded 28992 '4.9 52.4' 2
    coded 27700 '-3.2 55.9' 2 wkt1
    coded 2169 '6.1 49.6' 2
    coded 27572 '1.4 43.6' 5 wkt2
    coded 26717 '-81 35' 15
    keyed tmerc '+proj=tmerc +lat_0=10 +lon_0=20 +k=0.9999 +x_0=1000 +y_0=2000 +datum=WGS84 +units=ft' '21 11'
    keyed lcc '+proj=lcc +lat_0=40 +lon_0=-100 +lat_1=35 +lat_2=47 +x_0=500 +ellps=intl +towgs84=-80,-90,-120' '-97 42'
    keyed laea '+proj=laea +lat_0=-20 +lon_0=130 +datum=WGS84' '135 -25'
    keyed stere '+proj=stere +lat_0=-90 +lat_ts=-65 +lon_0=10 +datum=WGS84' '50 -75'
    keyed merc '+proj=merc +lat_ts=41 +lon_0=100 +datum=WGS84' '105 38'
} >systems.tsv

# Heights of 100 in 20 by 20 cells of 10 m, and rasters on them whose left half has no data.
placed=(-q -a_srs EPSG:32633 -a_ullr 500000 4100200 500200 4100000 -co COMPRESS=DEFLATE)
grid() { printf 'ncols 20\nnrows 20\nxllcorner 0\nyllcorner 0\ncellsize 1\n'; for _ in {1..20}; do echo "$@"; done; }
grid $(printf '100 %.0s' {1..20}) | gdal_translate "${placed[@]}" -ot Float32 /vsistdin/ ground.tif
grid $(printf -- '-9999 %.0s' {1..10}) {500..590..10} | gdal_translate "${placed[@]}" -ot Float32 -a_nodata -9999 /vsistdin/ rain.tif
grid $(printf '0 %.0s' {1..10}) $(printf '90 %.0s' {1..10}) | gdal_translate "${placed[@]}" -ot Byte -a_nodata 0 /vsistdin/ grey.tif
