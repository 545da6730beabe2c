// When the rows weigh under 1e-6 in all, every class has probability 0.
// Intent is unclear: Weka takes such weights as zero on purpose, but J48 accepts them without a
// word.
import java.io.StringReader;
import weka.classifiers.trees.J48;
import weka.core.Instances;

class Reproducer {
  public static void main(String[] args) throws Exception {
    var data = new Instances(new StringReader("""
        @relation table
        @attribute x numeric
        @attribute y {a,b}
        @data
        1,b,{1e-7}
        2,b,{1e-7}
        """));
    data.setClassIndex(1);
    var model = new J48();
    model.setOptions("-U".split(" "));
    model.buildClassifier(data);
    double got = model.distributionForInstance(data.lastInstance())[1];
    System.out.println("expected P(b) = 1.0 for the last row, got " + got);
    System.exit(Math.abs(got - 1.0) < 1e-9 ? 0 : 1);
  }
}
