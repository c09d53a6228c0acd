# gnuplot -c plot.gp DATA SVG
set terminal svg size 760,520 font 'sans-serif,12' background 'white' noenhanced
set output ARG2
set datafile separator tab
set title 'How many times faster topk is'
set logscale x
set xrange [1:100]
set yrange [:] reverse
set offsets 0, 0, 0.6, 0.6
set autoscale yfix
set xtics ('1x' 1, '2x' 2, '5x' 5, '10x' 10, '20x' 20, '50x' 50) nomirror
set ytics nomirror scale 0
set border 3
set grid xtics linecolor '#dddddd' linetype 1
set key top right
set style fill solid noborder
label(ratio) = ratio == ratio ? sprintf('%.1f', ratio) : ''
plot ARG1 using (1):0:(1):3:($0 - 0.38):0 with boxxyerror lc '#0072b2' title 'than DataSketches', \
     '' using (1):0:(1):2:0:($0 + 0.38) with boxxyerror lc '#e69f00' title 'than topn', \
     '' using 3:($0 - 0.19):(label($3)) with labels left offset 0.4,0 font ',10' notitle, \
     '' using 2:($0 + 0.19):(label($2)) with labels left offset 0.4,0 font ',10' notitle, \
     '' using (1):0:ytic(1) with dots notitle
