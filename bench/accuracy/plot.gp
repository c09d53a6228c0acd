# gnuplot -c plot.gp DATA SVG
set terminal svg size 860,360 font 'sans-serif,12' background 'white'
set output ARG2
set key vertical maxrows 1 at screen 0.53,0.06 center center samplen 2 width 2
set multiplot layout 1,4 margins 0.09,0.98,0.27,0.88 spacing 0.045
set logscale x
set xrange [0.3:300]
set yrange [0:104]
set xtics (1, 10, 100) nomirror
set ytics 25 nomirror
set border 3
set grid ytics linecolor '#dddddd' linetype 1
set xlabel 'kB stored'
set ylabel 'rows of the top 100 guaranteed, %'
array names = ['Zipf 0.6', 'Zipf 0.8', 'drifting', 'bursts first']
do for [i = 1:4] {
  set title names[i]
  plot ARG1 index names[i] using ($5 / 1000):6 with linespoints lw 2 pt 9 ps 0.6 lc '#009e73' title 'default', \
       '' index names[i] using ($1 / 1000):2 with linespoints lw 2 pt 7 ps 0.5 lc '#0072b2' title 'epsilon', \
       '' index names[i] using ($3 / 1000):4 with linespoints lw 2 pt 5 ps 0.5 lc '#d55e00' title 'Space-Saving'
  unset ylabel
  unset key
}
